import pytest

from kingas_domain.errors import Refusal


def refusal(partija, command):
    """The code with which a command is refused."""
    with pytest.raises(Refusal) as refused:
        partija.do(command)
    return refused.value.code
