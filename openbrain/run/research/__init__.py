"""The last session of a night, which works on the open questions across everything stored.

gaps      raises the few questions that the wiki itself suggests
due       says which questions are new, or have new items to look at
leads     finds passages with no model, helped by `voices` and `expected`
session   the LangGraph session; `inquiry` holds what a model is shown, and its tools
public    the web and Hacker News
"""
