"""What every request passes first: the owner's key becomes a cookie, and uploads are capped."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from urllib.parse import quote, urlencode

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import runtime

from spikerate.dashboard import access, server

VISITOR_MEGABYTES = 5
"""The largest file that a visitor may upload."""

_A_FILE = VISITOR_MEGABYTES * 2**20 + 10_000  # with the form around it
_A_VISITOR, _ALL_VISITORS = 4 * _A_FILE, 40 * _A_FILE
_UPLOADS = "/_stcore/upload_file/"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers allow


class Gate:
    standing = False
    """Whether this process takes requests. Without them, as in an `AppTest`, no one is a visitor."""

    def __init__(self, app: ASGIApp) -> None:
        Gate.standing = True
        self._app = app
        self._held: dict[tuple[str, str], int] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._answer(Request(scope)) if scope["type"] == "http" else None
        await (answer or self._app)(scope, receive, send)

    def _answer(self, request: Request) -> Response | None:
        """None lets the request through."""
        if request.method == "GET" and access.KEY in request.query_params:
            return _unlocked(request)
        if access.admits(request.cookies):
            return None
        size = int(request.headers.get("content-length", 0))
        if size > _A_FILE or "transfer-encoding" in request.headers:
            return PlainTextResponse(f"A visitor may send {VISITOR_MEGABYTES} MB at most.", 413)
        if _UPLOADS in request.scope["path"] and not self._has_room(request, size):
            return PlainTextResponse("Too many files are held. Remove one, or try later.", 413)
        return None

    def _has_room(self, request: Request, size: int) -> bool:
        """Streamlit holds each file in memory until it is removed or its session ends."""
        session, _, file = request.scope["path"].partition(_UPLOADS)[2].partition("/")
        is_active = runtime.get_instance().is_active_session
        self._held = {key: held for key, held in self._held.items() if is_active(key[0])}
        if request.method == "PUT":
            own = sum(held for key, held in self._held.items() if key[0] == session)
            if own + size > _A_VISITOR or sum(self._held.values()) + size > _ALL_VISITORS:
                return False
            self._held[session, file] = self._held.get((session, file), 0) + size
        elif request.method == "DELETE":
            self._held.pop((session, file), None)
        return True


MIDDLEWARE = [Middleware(Gate)]


def is_owner() -> bool:
    """Whether the page that is being drawn is the owner's."""
    return not Gate.standing or access.admits(st.context.cookies.to_dict())


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Under `streamlit run`, nothing else would print the owner's link."""
    if not server.announced():
        host = st.get_option("server.address") or "localhost"
        url = server.Address(host, st.get_option("server.port")).url
        base = st.get_option("server.baseUrlPath").strip("/")
        print(server.greeting(f"{url}/{base}".rstrip("/")), flush=True)
    yield


def _unlocked(request: Request) -> Response:
    """Go on to the same address without the key, so that no page ever has it in its address."""
    rest = [pair for pair in request.query_params.multi_items() if pair[0] != access.KEY]
    page = quote(request.scope["path"].rpartition("/")[2])
    target = f"./{page}?{urlencode(rest)}".removesuffix("?")
    response = RedirectResponse(target, 303, {"Cache-Control": "no-store"})
    if access.is_key(request.query_params[access.KEY]):
        secure = request.scope["scheme"] == "https"
        response.set_cookie(
            access.cookie_name(), access.key(), _COOKIE_SECONDS, secure=secure, httponly=True
        )
    return response
