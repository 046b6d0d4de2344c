from shutil import which

import pytest
from chalkcheck import report
from report import samples


@pytest.fixture(scope="session")
def reports(tmp_path_factory):
    """Both kinds of report, with hostile text wherever a document or an experiment can put any."""
    folder = tmp_path_factory.mktemp("reports")
    paper = samples.paper(tmp_path_factory.mktemp("paper"))
    documents = [samples.homework(), paper, samples.notebook(), samples.hostile_document()]
    report.write_check_report(documents, folder / "check")
    report.write_library_report(samples.library(samples.HOSTILE), folder / "verify")
    report.write_library_report(samples.deep_library(), folder / "site")
    return folder


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("there is no Chromium on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)
