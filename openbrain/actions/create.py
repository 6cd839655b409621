"""Creating a brain, or completing one. Nothing that is already there is overwritten."""

from openbrain import views as pages
from openbrain.config.files import write_atomically
from openbrain.config.home import Home
from openbrain.config.settings import Settings, save_settings
from openbrain.wiki import layout
from openbrain.wiki.git import WikiGit
from openbrain.workspace import open_workspace, prompt, storage_errors


def create(home: Home, settings: Settings) -> None:
    with storage_errors(home):
        save_settings(home, settings)
        if not home.brief.exists():
            write_atomically(home.brief, f"{prompt('brief')}\n".encode())
        home.wiki.mkdir(exist_ok=True)
        WikiGit(home.wiki).create()
    with open_workspace(home.path) as workspace, workspace.wiki.edit("Set up the wiki") as draft:
        for path in layout.CORE:
            draft.page(path)
        draft.page(layout.LOG, "Log")
        pages.refresh(workspace, draft)
