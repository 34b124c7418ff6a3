"""The rules of Kingas, and the means to check a record with no server.

The names below are the public Python API, described in docs/clients.md. The submodules are not public.
"""

from kingas_domain.analysis.records import NotScored, analyse
from kingas_domain.analysis.results import Analysis
from kingas_domain.partija.replay import Frame
from kingas_domain.proof.verifier.frames import NotSound, frames
from kingas_domain.proof.verifier.record import Record, read_receipt, read_record
from kingas_domain.proof.verifier.strict_json import Unreadable
from kingas_domain.proof.verifier.verdict import Verdict
from kingas_domain.proof.verifier.verify import verify
from kingas_domain.receipt import Receipt
from kingas_domain.settlement.paper import settle_totals
from kingas_domain.settlement.results import Settlement

__all__ = [
    "Analysis",
    "Frame",
    "NotScored",
    "NotSound",
    "Receipt",
    "Record",
    "Settlement",
    "Unreadable",
    "Verdict",
    "analyse",
    "frames",
    "read_receipt",
    "read_record",
    "settle_totals",
    "verify",
]
