"""Notion's hosted MCP server and its OAuth endpoints on loopback, over a FakeNotion's pages."""

import base64
import hashlib
import json
import re
import secrets
from urllib.parse import urlencode
from uuid import UUID

from tests.loopback import Reply
from tests.services.notion import MAYA, USERS, FakeNotion


class FakeHostedNotion(FakeNotion):
    """Maya's top pages are private, and other people's are shared. `properties` are flat here."""

    def __init__(self):
        super().__init__()
        self.access = self.refresh = None
        self.clients, self.codes = {}, {}
        self.grants, self.tools_called, self.failures = [], [], []
        self.deny = False

    def _answer(self, request):
        if request.path.startswith("/.well-known/oauth-protected-resource"):
            return {"resource": f"{self.url}/mcp", "authorization_servers": [self.url]}
        if request.path == "/.well-known/oauth-authorization-server":
            return {
                "issuer": self.url,
                "authorization_endpoint": f"{self.url}/authorize",
                "token_endpoint": f"{self.url}/token",
                "registration_endpoint": f"{self.url}/register",
                "response_types_supported": ["code"],
                "grant_types_supported": ["authorization_code", "refresh_token"],
                "token_endpoint_auth_methods_supported": ["none"],
                "code_challenge_methods_supported": ["S256"],
            }
        routes = {
            "/register": self._register,
            "/authorize": self._authorize,
            "/token": self._token,
            "/mcp": self._mcp,
        }
        return routes[request.path](request) if request.path in routes else Reply({}, 404)

    def _register(self, request):
        client = self._id()
        self.clients[client] = request.json
        return Reply(request.json | {"client_id": client}, 201)

    def _authorize(self, request):
        query = request.query
        if query["redirect_uri"] not in self.clients[query["client_id"]]["redirect_uris"]:
            return Reply({}, 400)
        code = secrets.token_hex(8)
        self.codes[code] = query["code_challenge"]
        answer = {"error": "access_denied"} if self.deny else {"code": code}
        location = f"{query['redirect_uri']}?{urlencode(answer | {'state': query['state']})}"
        return Reply({}, 302, {"Location": location})

    def _token(self, request):
        form = request.form
        self.grants.append(form["grant_type"])
        if form["grant_type"] == "refresh_token":
            valid = form["refresh_token"] == self.refresh
        else:
            hashed = hashlib.sha256(form["code_verifier"].encode()).digest()
            challenge = base64.urlsafe_b64encode(hashed).decode().rstrip("=")
            valid = self.codes.pop(form["code"], None) == challenge
        if not valid or form["client_id"] not in self.clients:
            self.access = self.refresh = None  # a replayed token revokes the grant
            return Reply({"error": "invalid_grant"}, 400)
        self.access, self.refresh = secrets.token_hex(8), secrets.token_hex(8)
        tokens = {"access_token": self.access, "refresh_token": self.refresh}
        return tokens | {"token_type": "Bearer", "expires_in": 8 * 3600}

    def _mcp(self, request):
        if request.headers.get("Authorization") != f"Bearer {self.access}":
            return Reply({}, 401, {"WWW-Authenticate": 'Bearer error="invalid_token"'})
        if request.method != "POST":
            return Reply({}, 405)
        message = request.json
        if "id" not in message:
            return Reply(b"", 202)
        reply = {"jsonrpc": "2.0", "id": message["id"]}
        if message["method"] == "initialize":
            server = {"name": "Notion", "version": "1"}
            result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}}
            return reply | {"result": result | {"serverInfo": server}}
        if message["method"] != "tools/call":
            return reply | {"error": {"code": -32601, "message": "Method not found"}}
        if self.failures:
            failure = self.failures.pop(0)
            return failure if isinstance(failure, Reply) else reply | {"result": failure}
        name, arguments = message["params"]["name"], message["params"].get("arguments", {})
        self.tools_called.append(name)
        try:
            text, failed = json.dumps(self._tool(name, arguments)), False
        except (KeyError, ValueError):
            text, failed = "object_not_found", True
        return reply | {"result": {"content": [{"type": "text", "text": text}], "isError": failed}}

    def _tool(self, name, arguments):
        live = [page for page in self.pages.values() if not page.in_trash]
        match name:
            case "notion-list-private-pages" | "notion-list-shared-pages":
                tops = [p for p in live if "workspace" in p.parent]
                tops = [p for p in tops if (p.creator == MAYA) == ("private" in name)]
                listed = self._list(
                    list(map(_summary, tops)), {"start_cursor": arguments.get("cursor", 0)}
                )
                return {"results": listed["results"], "nextCursor": listed["next_cursor"]}
            case "notion-search":
                return {"results": [_summary(p) for p in live if arguments["query"] in p.title]}
            case "notion-get-users":
                wanted = arguments.get("user_id", "").replace("self", MAYA)
                users = [{"id": id, "name": n, "email": e} for id, (n, e) in USERS.items()]
                return {"results": [user for user in users if wanted in user["id"]]}
            case "notion-query-data-sources":
                source = re.search(r'collection://(.*?)"', arguments["data"]["query"])[1]
                return {"results": [{"url": _url(row.id)} for row in self.rows(source)]}
            case "notion-get-comments":
                return {
                    "text": "\n".join(map(_discussion, self.pages[arguments["page_id"]].comments))
                }
            case "notion-fetch":
                return self._fetch(UUID(arguments["id"]).hex, live)
        raise KeyError(name)

    def _fetch(self, key, live):
        if database := self.databases.get(key):
            source = "{{collection://" + database["data_sources"][0]["id"] + "}}"
            text = f'{self._ancestors(database["parent"])}\n<data-source url="{source}">'
            return {"metadata": {"type": "database"}, "text": text}
        page = self.pages[key]
        below = [
            f'<page url="{_url(p.id)}">{p.title}</page>'
            for p in live
            if p.parent.get("page_id") == page.id
        ]
        below += [
            f'<database url="{_url(each["id"])}">Tasks</database>'
            for each in self.databases.values()
            if each["parent"].get("page_id") == page.id
        ]
        lines = [
            f'Here is the result of "view" for the Page as of {self._tick()}:',
            f'<page url="{_url(key)}"{" deleted" * page.in_trash}>',
            self._ancestors(page.parent),
            f"<properties>\n{json.dumps({'Name': page.title} | page.properties)}\n</properties>",
            *("<content>", page.markdown, *below, "</content>", "</page>"),
        ]
        facts = {"metadata": {"type": "page"}, "page_last_edited_at": page.stamp}
        return _summary(page) | facts | {"text": "\n".join(lines)}

    def _ancestors(self, parent):
        tags = ""
        while above := parent.get("page_id") or parent.get("database_id"):
            tags += f'<ancestor url="{_url(above)}" title=""/>'
            key = UUID(above).hex
            parent = self.pages[key].parent if key in self.pages else self.databases[key]["parent"]
        return f"<ancestor-path>{tags}</ancestor-path>"


def _url(page_id):
    return f"https://app.notion.com/p/{UUID(page_id).hex}"


def _summary(page):
    return {"type": "page", "title": page.title, "url": f"{_url(page.id)}?pvs=204"}


def _discussion(comment):
    return (
        f'<discussion id="discussion://page/block/{comment["discussion_id"]}" resolved="false">\n'
        f'<comment id="{comment["id"]}" user-url="user://{comment["created_by"]["id"]}" '
        f'datetime="{comment["created_time"]}">{comment["markdown"]}</comment>\n</discussion>'
    )
