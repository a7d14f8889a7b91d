"""Offers the bridge through pyRevit Routes, which has no authentication and never passes headers on."""
import functools
import hashlib
import json
import re

from pyrevit import routes
from pyrevit.userconfig import user_config

LOOPBACK = re.compile(r"(localhost|::1|127(\.\d{1,3}){3})\Z")


def refusal(status, code, message):
    return routes.make_response(data={"refusal": {"code": code, "message": message}}, status=status)


def digest(text):
    """Digests are compared, so the time that it takes says nothing of the token."""
    return hashlib.sha256(json.dumps(text).encode("ascii")).digest()


def decoded(value):
    """IronPython hands over the text in a request as undecoded UTF-8."""
    if isinstance(value, dict):
        return {decoded(key): decoded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [decoded(item) for item in value]
    if not isinstance(value, (bytes, type(u""))):
        return value
    try:
        return (value if isinstance(value, bytes) else value.encode("latin-1")).decode("utf-8")
    except UnicodeError:
        return value


def guarded(session, handler):
    """No exception may leave a request's thread, where it can end Revit."""

    @functools.wraps(handler)
    def check(request):
        try:
            body = request.data if isinstance(request.data, dict) else {}
            token = session.Bridge.HttpToken() if session.Bridge else None
            if not token or digest(body.get("token")) != digest(token):
                return refusal(401, "permission_denied", "Put the token that `plumbline token` prints in the body.")
            return handler(decoded(body))
        except Exception as error:  # noqa: BLE001
            return refusal(500, "internal_error", repr(error))

    return check


def register(session):
    """Returns why it did not, if Routes is on and could be reached from another computer."""
    if not user_config.routes_server:
        return None
    if not LOOPBACK.match(str(user_config.routes_host or "").strip('"')):
        return "Plumbline offers no routes until pyRevit Routes is bound to 127.0.0.1. Its pipe works without them."
    api = routes.API("plumbline")

    # No handler takes uiapp, uidoc or doc: it would then run on the main thread, which the bridge is waiting for.
    def status(request):
        return {"status": "active" if session.Bridge else "failed", "revit": session.Version}

    def call(body):
        head = {"method": body.get("method"), "client": "routes", "timeoutMs": body.get("timeoutMs", 60000)}
        head.update((name, body[name]) for name in ("summary", "permit", "permitFor") if name in body)
        answer = json.loads(session.Bridge.Call(json.dumps(head), json.dumps(body.get("args"))))
        return routes.make_response(data=answer, status=400 if "refusal" in answer else 200)

    api.route("/status/", methods=["GET"])(status)
    api.route("/call/", methods=["POST"])(guarded(session, call))
    return None
