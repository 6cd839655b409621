"""Gmail's API. Serve it with `serve(fake)`, and use `oauth.TOKEN` as the secret."""

import base64
from datetime import timedelta
from email.message import EmailMessage

from tests.connectors.contract import NOW, OWNER
from tests.services.oauth import FakeOAuth, google_error, page_of, present

YESTERDAY = NOW - timedelta(days=1)
PRIYA = "Priya Raman <priya@fernway.example>"


class FakeGmail(FakeOAuth):
    page_size = 20

    def __init__(self, address=OWNER.emails[0]):
        super().__init__()
        self.address = address
        self.messages = {}
        self.send_as = []
        self.label_names = {"Label_1": "Work", "Label_2": "Family/Kids"}
        self.history_id = 100
        self._history = []
        self._oldest = self.history_id

    def add(self, text, *, sender=PRIYA, to=None, subject="Plans", at=YESTERDAY, labels=("INBOX",)):
        """Returns the message's id."""
        mail = EmailMessage()
        mail["From"], mail["To"] = sender, to or self.address
        mail["Subject"], mail["Date"] = subject, at
        mail["Message-ID"] = f"<{self.history_id}@fernway.example>"
        mail.set_content(text)
        return self.add_raw(bytes(mail), at=at, labels=labels)

    def send(self, text, *, to=PRIYA, **more):
        return self.add(text, sender=self.address, to=to, labels=("SENT",), **more)

    def add_raw(self, raw, *, at=YESTERDAY, labels=("INBOX",)):
        message_id = f"18c{self.history_id:013x}"
        self.messages[message_id] = {"raw": raw, "at": at, "labels": set(labels)}
        self._record("messagesAdded", message_id)
        return message_id

    def label(self, message_id, label):
        self.messages[message_id]["labels"].add(label)
        self._record("labelsAdded", message_id, labelIds=[label])

    def unlabel(self, message_id, label):
        self.messages[message_id]["labels"].remove(label)
        self._record("labelsRemoved", message_id, labelIds=[label])

    def delete(self, message_id):
        self._record("messagesDeleted", message_id)
        del self.messages[message_id]

    def expire_history(self):
        self._oldest = self.history_id

    def api(self, request):
        match request.path.removeprefix("/gmail/v1/users/me/").split("/"):
            case ["profile"]:
                return {"emailAddress": self.address, "historyId": str(self.history_id)}
            case ["labels"]:
                return {"labels": [{"id": i, "name": name} for i, name in self.label_names.items()]}
            case ["settings", "sendAs"]:
                return {"sendAs": [{"sendAsEmail": self.address, "isPrimary": True}, *self.send_as]}
            case ["messages"]:
                return self._list(request.query)
            case ["messages", known] if known in self.messages and request.query["format"] == "raw":
                message = self.messages[known]
                return self._brief(known) | {
                    "internalDate": str(int(message["at"].timestamp() * 1000)),
                    "raw": base64.urlsafe_b64encode(message["raw"]).decode().rstrip("="),
                }
            case ["history"] if int(request.query["startHistoryId"]) >= self._oldest:
                start = int(request.query["startHistoryId"])
                records = [record for record in self._history if int(record["id"]) > start]
                page, token = page_of(records, request.query.get("pageToken"), self.page_size)
                return present(history=page, nextPageToken=token, historyId=str(self.history_id))
        return google_error(404, "notFound")

    def _list(self, query):
        found = [
            {"id": message_id, "threadId": message_id}
            for message_id, message in reversed(self.messages.items())
            if not message["labels"] & {"SPAM", "TRASH"}
            and query.get("labelIds") in {None, *message["labels"]}
            and all(_matches(term, message) for term in query.get("q", "").split())
        ]
        page, token = page_of(found, query.get("pageToken"), self.page_size)
        return present(messages=page, nextPageToken=token) | {"resultSizeEstimate": len(found)}

    def _brief(self, message_id):
        labels = sorted(self.messages[message_id]["labels"])
        return present(id=message_id, threadId=message_id, labelIds=labels)

    def _record(self, change, message_id, **more):
        self.history_id += 1
        entry = {"message": self._brief(message_id), **more}
        self._history.append({"id": str(self.history_id), change: [entry]})


def _matches(term, message):
    if term.startswith("after:"):
        return message["at"].timestamp() > int(term.removeprefix("after:"))
    return term.lower().encode() in message["raw"].lower()
