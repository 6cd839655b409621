"""Invented exports in the shapes that the real products write."""

import io
import json
import zipfile

PAGE_ID = "0123456789abcdef0123456789abcdef"


def zipped(members, when=(2026, 3, 1, 12, 0, 0)):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name, when), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def node(parent, role, *parts, **more):
    content = {"content_type": "text", "parts": list(parts)}
    message = {"author": {"role": role}, "create_time": 1772440000.5, "content": content}
    return {"parent": parent, "message": message | more}


def chat(name="lisbon", current=None, **nodes):
    mapping = {"root": {"parent": None, "message": None}, **nodes}
    return {"id": name, "title": name.title(), "current_node": current, "mapping": mapping}


def chats(*conversations):
    return json.dumps(list(conversations)).encode()


def bring(rig, name, content, *flags):
    """Import `content` as a file of this name."""
    file = rig.notes.parent / name
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return rig.cli("import", file, "--json", *flags)


def held(rig):
    """The current version of every item."""
    with rig.open() as workspace:
        return [stored.item for stored in workspace.archive.items.all() if stored.current]
