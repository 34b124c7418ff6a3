"""QR codes, for an answer's body. A picture with a URL of its own would put what it encodes into proxies' logs."""

import segno


def qr_image(text: str) -> str:
    """An SVG as a `data:` URL, which the pages' Content-Security-Policy allows in an <img>.

    The error correction is always level M, which is also what SEPA payment codes prescribe. It takes up to
    10 ms, so the worker process draws it.
    """
    code = segno.make_qr(text, error="m", boost_error=False, encoding="utf-8")
    return code.svg_data_uri(scale=4, light="#fff", svgclass=None, lineclass=None)
