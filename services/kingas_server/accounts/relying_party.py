"""The WebAuthn ceremonies, for the one origin at which this server's passkeys work."""

import re
from typing import Any
from urllib.parse import urlsplit

import webauthn
from msgspec import Struct
from webauthn import helpers
from webauthn.helpers import structs

CEREMONY_MS = 5 * 60 * 1000

Json = dict[str, Any]
_VERIFIED = structs.UserVerificationRequirement.REQUIRED


class Answer(Struct, frozen=True):
    """What an authenticator has vouched for. The caller must still check that the challenge is its own."""

    challenge: bytes
    credential_id: bytes
    public_key: bytes
    sign_count: int


class RelyingParty:
    """The checks give None for any failure: on malformed input the library raises many kinds besides its own."""

    def __init__(self, public_url: str | None) -> None:
        self._public_url = public_url
        self._id = urlsplit(public_url or "").hostname or "localhost"

    def creation_options(self, challenge: bytes, player: str, name: str, known: list[bytes]) -> Json:
        options = webauthn.generate_registration_options(
            rp_id=self._id,
            rp_name="Kingas",
            user_id=player.encode(),
            user_name=name,
            challenge=challenge,
            timeout=CEREMONY_MS,
            authenticator_selection=structs.AuthenticatorSelectionCriteria(
                resident_key=structs.ResidentKeyRequirement.REQUIRED, user_verification=_VERIFIED
            ),
            exclude_credentials=[structs.PublicKeyCredentialDescriptor(id) for id in known],
        )
        return helpers.options_to_json_dict(options)

    def request_options(self, challenge: bytes) -> Json:
        options = webauthn.generate_authentication_options(
            rp_id=self._id, challenge=challenge, timeout=CEREMONY_MS, user_verification=_VERIFIED
        )
        return helpers.options_to_json_dict(options)

    def check_registration(self, credential: Json) -> Answer | None:
        try:
            parsed = helpers.parse_registration_credential_json(credential)
            expected = self._expected(parsed.response.client_data_json)
            made = webauthn.verify_registration_response(credential=parsed, **expected)
        except Exception:
            return None
        return Answer(
            expected["expected_challenge"], made.credential_id, made.credential_public_key, made.sign_count
        )

    def check_assertion(
        self, credential: Json, player: str, public_key: bytes, sign_count: int
    ) -> Answer | None:
        try:
            parsed = helpers.parse_authentication_credential_json(credential)
            expected = self._expected(parsed.response.client_data_json)
            signed = webauthn.verify_authentication_response(
                credential=parsed,
                credential_public_key=public_key,
                credential_current_sign_count=sign_count,
                **expected,
            )
        except Exception:
            return None
        # The sign-in names no player beforehand, so WebAuthn requires the handle. The library does not check it.
        if parsed.response.user_handle != player.encode():
            return None
        return Answer(expected["expected_challenge"], signed.credential_id, public_key, signed.new_sign_count)

    def _expected(self, client_data: bytes) -> Json:
        claimed = helpers.parse_client_data_json(client_data)
        if claimed.cross_origin:
            raise ValueError("The ceremony ran in a frame of another site.")
        # A node cannot know which port of localhost was forwarded to it.
        local = [claimed.origin] if re.fullmatch(r"https?://localhost(:\d+)?", claimed.origin) else []
        return {
            "expected_challenge": claimed.challenge,
            "expected_rp_id": self._id,
            "expected_origin": self._public_url or local,
            "require_user_verification": True,
        }


def credential_id_of(credential: Json) -> bytes:
    """Empty if the credential names none."""
    try:
        return webauthn.base64url_to_bytes(str(credential.get("id", "")))
    except ValueError:
        return b""
