"""`ttops report`: the file that it writes, and the page in a browser."""

import json
import re
import shutil

import pytest

from support import HANG_SECONDS, IS_ROOT
from support.model import config_hash
from support.runner import Runner
from support.traces import config, execution, tensor, trace, write

ERROR = "</script><img src=x onerror=alert(1)><script>alert(2)</script><!-- {{script}} &amp;"
MODELS = ["<!--", "</script>", "<script>", "__proto__", "heron"]

# Operation, model, executions, and the status and duration in runs 1 and 2.
NOTABLE = [
    ("ttnn.add", "<script>", 900, ("pass", 1000), ("fail_assert_exception", None)),
    ("ttnn.add", "<script>", 80, ("pass", 1000), ("pass", 1500)),
    ("ttnn.add", "<script>", 20, None, None),
    ("ttnn.add", "</script>", 700, ("pass", 1000), None),
    ("constructor", "<script>", 600, ("fail_assert_exception", None), ("pass", 1000)),
    ("constructor", "<!--", 5000, ("skipped", None), ("skipped", None)),
    ("constructor", "__proto__", 400, ("pass", 1000), ("pass", 1000)),
]
# Enough for a second page.
CASES = NOTABLE + [("ttnn.matmul", "heron", 100 + n, ("pass", 1000), ("pass", 1000)) for n in range(23)]


def arguments(index):
    return {"arg0": tensor((32, 32 * (index + 1)))}


def hash_of(index):
    return config_hash(CASES[index][0], config(arguments(index)))


def traced(cases):
    operations = {}
    for index, (operation, model, count, *_) in enumerate(cases):
        source = f"models/demos/model{MODELS.index(model)}/demo.py"
        operations.setdefault(operation, []).append(config(arguments(index), execution(source, count)))
    return trace(operations)


def sweep(run):
    tests = [
        {
            "full_test_name": f"<b>{operation}</b>",
            "input_hash": hash_of(index),
            "status": runs[run - 1][0],
            "error_message": ERROR if runs[run - 1][0].startswith("fail") else None,
            "metrics": {"device_DEVICE FW DURATION [ns]": runs[run - 1][1]},
        }
        for index, (operation, _, _, *runs) in enumerate(CASES)
        if runs[run - 1]
    ]
    stray = {"full_test_name": "stray", "input_hash": "f" * 64, "status": "skipped"}
    return {
        "github_pipeline_id": run,
        "run_contents": "<i>nightly</i>",
        "run_start_ts": f"2026-04-0{run}T02:00:00Z",
        "tests": [*tests, stray],
    }


@pytest.fixture(scope="module")
def swept(server, binary, tmp_path_factory):
    """A database with CASES and both runs."""
    folder, database = tmp_path_factory.mktemp("report"), server.create_database()
    ttops = Runner.create(binary, folder, folder).on(database)
    ttops("load", write(folder / "trace.json", traced(CASES)))
    ttops("load-results", *(write(folder / f"run{run}.json", sweep(run)) for run in (1, 2)))
    for index, name in enumerate(MODELS):
        database.sql("UPDATE ttnn_ops.ttnn_model SET model_name = %s WHERE model_name = %s", name, f"model{index}")
    yield database
    server.drop_database(database)


@pytest.fixture
def report(ttops, swept):
    return lambda *args, **options: ttops.on(swept)("report", *args, **options)


# The file


def test_the_same_input_gives_the_same_bytes_in_a_file_and_on_standard_output(report, tmp_path):
    said = "Wrote the report of run 2, with 30 configurations and 2 regressions, to "
    verdict = "  verdict          regressed: 2 new, 1 test has no result\n"
    assert report("out.html").stdout == said + "out.html\n" + verdict
    piped = report("-")
    assert piped.stderr == said + "standard output\n" + verdict
    assert piped.stdout.encode() == (tmp_path / "out.html").read_bytes()


def test_the_summary_as_json(report, tmp_path):
    summary = report("out.html", "--json", "--slowdown", "60").json()
    assert (summary["path"], summary["bytes"]) == ("out.html", (tmp_path / "out.html").stat().st_size)
    assert (summary["run"]["pipeline_id"], summary["baseline"]["pipeline_id"]) == ("2", "1")
    assert (summary["total"]["coverage"], summary["regressions"]) == (90, 2)


def test_users_text_is_only_in_the_data_and_has_no_markup_there(report):
    before, data, after = re.split(r'<script id="data" type="application/json">(.*)</script>', report("-").stdout)
    assert "<" not in data
    assert [row["name"] for row in json.loads(data)["by_model"]] == MODELS
    assert json.loads(data)["failures"][0]["error"] == ERROR
    assert "nightly" not in before + after


def test_a_failure_leaves_the_last_report_in_place(report, tmp_path):
    earlier = write("out.html", "<!DOCTYPE html>the last report").read_text()
    report("out.html", "--run", "99", status=3)
    assert (tmp_path / "out.html").read_text() == earlier


def test_a_path_that_cannot_be_written_is_named(report):
    assert "nowhere/out.html" in report("nowhere/out.html", status=6).stderr


# The page


class Page:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        (element,) = self.all(selector)
        return element

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def rows(self, label):
        script = "return [...arguments[0].rows].map((row) => [...row.cells].map((cell) => cell.innerText))"
        return self.driver.execute_script(script, self.one(f"table[aria-label='{label}'] tbody"))

    def hashes(self):
        return [row[2] for row in self.rows("Configurations")]

    def click(self, selector, text):
        next(element for element in self.all(selector) if element.text == text).click()

    def cell(self, name):
        return self.one(f"#heat-map button[aria-label^='{name}']")

    def press(self, *keys):
        from selenium.webdriver import Keys

        for key in keys:
            self.driver.switch_to.active_element.send_keys(getattr(Keys, key))


def short(*indexes):
    return [hash_of(index)[:12] for index in indexes]


@pytest.fixture(scope="module")
def browser():
    why = "the browser tests need chromium and chromedriver on PATH, and python3-selenium"
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip(why)
    webdriver = pytest.importorskip("selenium.webdriver", reason=why)

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    flags = ["headless", "disable-gpu", "disable-dev-shm-usage", "window-size=1400,1000", "no-first-run"]
    offline = ["disable-quic", "disable-background-networking", "disable-component-update", "disable-sync"]
    for flag in flags + offline + (["no-sandbox"] if IS_ROOT else []):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=webdriver.chrome.service.Service(chromedriver), options=options) as driver:
        driver.set_page_load_timeout(HANG_SECONDS)
        yield driver


@pytest.fixture
def open_report(browser, report, tmp_path):
    """Afterwards the console must be empty: a script that the policy stopped is logged there, as is any error. One
    that ran would have opened an alert, which fails the next command."""

    def open_(*options):
        report("out.html", *options)
        browser.get((tmp_path / "out.html").as_uri())
        return Page(browser)

    yield open_
    assert browser.get_log("browser") == []


@pytest.fixture
def page(open_report):
    return open_report()


def test_users_text_stays_text(page):
    assert page.texts("#heat-map thead th") == ["All models", *MODELS]
    assert page.one("h1").text == "Run 2 <i>nightly</i>"
    assert page.rows("Failures by error") == [["1", ERROR, "ttnn.add", "<script>", *short(0)]]
    assert (len(page.all("script")), page.all("img")) == (2, [])


def test_the_policy_stops_markup_and_requests(page):
    attempts = """
        const [done] = arguments;
        const refused = [];
        try { document.body.innerHTML = "<b>"; } catch (error) { refused.push("markup"); }
        fetch("data:,").catch(() => refused.push("request")).then(() => done(refused));
    """
    assert page.driver.execute_async_script(attempts) == ["markup", "request"]
    assert any("Content Security Policy" in entry["message"] for entry in page.driver.get_log("browser"))


def test_the_headline_figures(page):
    assert page.one("#verdict").text == "3 regressions since run 1"
    # 27 of 30 ran, with 4,533 of 10,253 executions, and 26 of those passed.
    assert page.texts(".figure strong") == ["90%", "44.2%", "96.2%", "3"]
    assert "1 matching no traced configuration" in page.one("#unmatched").text
    points = [point.get_attribute("aria-label").splitlines()[0] for point in page.all("#trend circle")]
    assert points == ["Run 1, the baseline: 96.4%", "Run 2: 96.2%"]


def test_each_change_is_listed_and_leads_to_its_configuration(page):
    for label, index in ("New failures", 0), ("Over 15% slower", 1), ("Passed before, missing now", 3), ("Fixed", 4):
        assert [row[2:4] for row in page.rows(label)] == [[*short(index), CASES[index][1]]]
    assert page.rows("Over 15% slower")[0][4:] == ["1 µs", "1.5 µs", "+50%"]
    page.click("#changes td button", *short(3))
    assert page.hashes() == short(3)


def test_the_heat_map_shows_each_measure(page):
    assert page.rows("Heat map") == [
        ["All operations", "90", "0", "0", "75", "100", "100"],
        ["constructor", "66", "0", "", "100", "100", ""],
        ["ttnn.add", "50", "", "0", "66", "", ""],
        ["ttnn.matmul", "100", "", "", "", "", "100"],
    ]
    for measure, value in ("weighted", "98"), ("failures", "33"):
        page.one(f"option[value={measure}]").click()
        assert page.cell("ttnn.add in <script>").text == value


def test_a_cell_filters_the_table(page):
    page.one("[name=text]").send_keys("an earlier search")
    page.cell("ttnn.add in <script>").click()
    assert page.hashes() == short(0, 1, 2)
    page.cell("All operations in __proto__").click()
    assert page.hashes() == short(6)


def test_the_heat_map_works_from_the_keyboard(page):
    page.one("[name=measure]").send_keys("")
    page.press("TAB", "DOWN", "DOWN", "RIGHT")  # the last steps over a gap
    assert page.one("#tip").text.startswith("ttnn.add in </script>\n")
    page.press("ENTER")
    assert page.hashes() == short(3)
    assert page.driver.switch_to.active_element == page.one("#configurations")


def test_filters_combine_and_clear(page):
    page.one("[name=text]").send_keys("<SCRIPT> add")
    assert page.hashes() == short(0, 1, 2)
    page.click("[name=outcome] option", "never run")
    assert page.hashes() == short(2)
    page.click("[name=model] option", "heron")
    assert (page.hashes(), page.one("#configurations [role=status]").text) == ([], "Nothing matches")
    page.one("[name=clear]").click()
    assert page.one("#configurations [role=status]").text == "1–25 of 30"


def test_sorting_takes_in_every_page(page):
    by_executions = sorted(range(len(CASES)), key=lambda index: CASES[index][2])
    assert page.hashes() == short(*by_executions[::-1][:25])
    page.click("#configurations th button", "Executions")
    assert page.hashes() == short(*by_executions[:25])
    page.click("#configurations .pager button", "Next")
    assert page.hashes() == short(*by_executions[25:])
    page.click("#configurations th button", "Hash")
    assert page.hashes() == sorted(short(*by_executions))[:25]


def test_a_first_run_has_no_baseline(open_report):
    page = open_report("--run", "1")
    assert page.one("#verdict").text == "No earlier run to compare with"
    assert (len(page.all("#trend circle")), page.all("#changes table")) == (1, [])


@pytest.mark.parametrize("size, coverage", [(3, "66.6%"), (0, "–")])
def test_a_selection_is_named_and_narrows_the_page(open_report, size, coverage):
    page = open_report("--expected", write("part.json", traced(CASES[:size])))
    assert "part.json" in page.texts("#facts dd")
    assert page.texts(".figure strong")[0] == coverage
    assert page.hashes() == short(*range(size))
