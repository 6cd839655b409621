"""The shape of one source's session."""

from langgraph.graph import END, START, StateGraph

from openbrain.run.session import Session, State


def run_session(session: Session) -> None:
    graph = StateGraph(State)
    for step in (
        session.review_questions,
        session.explore,
        session.triage,
        session.read,
        session.look_up,
        session.check,
        session.apply,
        session.revisit_questions,
    ):
        graph.add_node(step)

    graph.add_edge(START, "review_questions")
    graph.add_edge("review_questions", "explore")
    graph.add_edge("explore", "triage")
    graph.add_conditional_edges("triage", lambda s: "read" if s.batch else "revisit_questions")
    graph.add_conditional_edges("read", _after_reading)
    graph.add_edge("look_up", "read")
    graph.add_conditional_edges("check", lambda s: "read" if s.repairing else "apply")
    graph.add_edge("apply", "triage")
    graph.add_edge("revisit_questions", END)

    # The archive is the checkpoint, and the queue and the budget bound the number of steps.
    graph.compile().invoke(State(), {"recursion_limit": 10**9, "run_name": session.source.name})


def _after_reading(state: State) -> str:
    if state.batch is None:
        return "triage"  # the model failed, and gets a smaller batch
    return "look_up" if state.proposals.look_up else "check"
