import nbformat
import pytest
from helpers import RESOURCES, ROOT
from nbclient import NotebookClient

from ko_samrank import Profile


@pytest.mark.parametrize("name", ["first_extraction", "head_search"])
def test_notebooks_run_and_show_an_explanation(name, tmp_path):
    (tmp_path / "resources").symlink_to(RESOURCES)
    folder = tmp_path / "notebooks"
    folder.mkdir()
    notebook = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": folder}}).execute()
    shown = [output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any('class="phrase"' in data.get("text/html", "") for data in shown)
    if name == "head_search":
        assert Profile.load(folder / "my_domain.json").fitted_on["documents"] == 15
