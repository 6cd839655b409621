"""The X API. Serve it with `serve(fake)`, and use `oauth.TOKEN` as the secret."""

from datetime import datetime, timedelta

from tests.connectors.contract import NOW
from tests.loopback import Reply
from tests.services.oauth import FakeOAuth, present

ME = {"id": "7", "name": "Maya Lind", "username": "maya"}
OMAR = {"id": "8", "name": "Omar Haddad", "username": "omar"}
_USERS = {user["id"]: user for user in (ME, OMAR)}
LIST = "84"
YESTERDAY = NOW - timedelta(days=1)
_STREAMS = {
    "/2/users/7/tweets": "posts",
    "/2/users/7/mentions": "mentions",
    "/2/users/7/bookmarks": "bookmarks",
    "/2/users/7/timelines/reverse_chronological": "timeline",
    f"/2/lists/{LIST}/tweets": "list",
}
_COMMON = {"created_at", "conversation_id", "entities"}
_FIELDS = {
    "post": {*_COMMON, "note_post"},
    "tweet": {*_COMMON, "note_tweet", "author_id", "referenced_tweets"},
}


class FakeX(FakeOAuth):
    rotates = True
    spelling = "post"
    spent_error = "invalid_request"

    def __init__(self):
        super().__init__()
        self.streams = {name: [] for name in _STREAMS.values()}
        self.posts = {}
        self.billed = 0
        self.token_era = "a"
        """Change it to make the pagination tokens that were given out invalid."""

    def add(self, text, *streams, at=YESTERDAY, **fields):
        """A post at the top of `streams`: posts, mentions, bookmarks, timeline or list."""
        post = {
            "id": str(1000 + len(self.posts)),
            "text": text,
            "author_id": (ME if "posts" in streams else OMAR)["id"],
            "created_at": at.isoformat(),
            **fields,
        }
        self.posts[post["id"]] = post
        for stream in streams:
            self.streams[stream].insert(0, post)
        return post

    def api(self, request):
        if request.path == "/2/users/me":
            return {"data": ME}
        if not (stream := _STREAMS.get(request.path)):
            return Reply({"title": "Not Found Error"}, 404)
        query = request.query
        era, _, first = query.get("pagination_token", self.token_era).partition("-")
        size = int(query["max_results"])
        unsupported = stream in ("bookmarks", "list") and query.keys() & {"since_id", "start_time"}
        fields = set(query.get(f"{self.spelling}.fields", "absent").split(","))
        unsupported = unsupported or not fields <= _FIELDS[self.spelling]
        if era != self.token_era or unsupported or not 5 <= size <= 100:
            return Reply({"title": "Invalid Request"}, 400)
        posts = self.streams[stream]
        posts = posts[posts.index(self.posts[first]) :] if first else posts
        if stream == "bookmarks" and size == 100:  # a fault of X's own: no further page is named
            posts = posts[:size]
        return self._page([post for post in posts if _is_asked_for(post, query)], size)

    def _page(self, posts, size):
        page = posts[:size]
        self.billed += len(page)
        token = f"{self.token_era}-{posts[size]['id']}" if posts[size:] else None
        referenced = [each["id"] for post in page for each in post.get("referenced_tweets", [])]
        includes = present(
            users=[_USERS.get(n, {"id": n}) for n in dict.fromkeys(p["author_id"] for p in page)],
            tweets=[self.posts[each] for each in referenced if each in self.posts],
        )
        errors = [{"title": "Not Found Error"} for each in referenced if each not in self.posts]
        meta = present(next_token=token) | {"result_count": len(page)}
        return present(data=page, includes=includes, errors=errors, meta=meta)


def _is_asked_for(post, query):
    if "start_time" in query:
        return datetime.fromisoformat(post["created_at"]) >= datetime.fromisoformat(
            query["start_time"]
        )
    return int(post["id"]) > int(query.get("since_id", 0))
