"""Mails that differ only in their recipient are one item, which keeps every recipient."""

from tests.rig import MAYA, PRIYA, TOM


def test_nobody_who_got_a_mail_merge_is_lost(maya):
    for who in (PRIYA, TOM, TOM):
        maya.mail(MAYA, "The office is closed on Friday.", to=who)
    maya.run()
    with maya.open() as workspace:
        [stored] = workspace.archive.items.all()
        known = sorted(person.address for person in workspace.archive.items.contacts())
    assert known == ["priya@fernway.example", "tom@fernway.example"]
    assert sorted(person.address for person in stored.item.to) == known
