import shutil

import pytest
from aiohttp.test_utils import make_mocked_request

from worker.web.access import is_from_another_site

ARTICLE = {"body": "The council votes on the pier.", "language": "en"}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# What a page can try: a request that needs leave, one that needs none, a read, and a script.
ATTEMPTS = """async api => {
    const post = {method: 'POST', body: JSON.stringify({body: 'The pier.'})}
    const json = {'Content-Type': 'application/json'}
    const read = (path, options) => fetch(api + path, options).then(answer => answer.text(), () => '')
    const script = Object.assign(document.createElement('script'), {src: api + '/articles'})
    return Promise.all([
        read('/extract', {...post, headers: json}),
        read('/extract', {...post, headers: json, mode: 'no-cors'}),
        read('/articles'),
        read('/articles', {mode: 'no-cors'}),
        new Promise(done => {
            script.onload = () => done('ran')
            script.onerror = () => done('')
            document.body.append(script)
        }),
    ])
}"""


def test_who_is_answered(api):
    assert api.get("/api/articles", Host="other.example").json["reason"] == "wrong_host"
    assert api.post(ARTICLE, Host="other.example").status == 421
    for origin in ("https://other.example", "http://127.0.0.1:1", "null"):
        assert api.post(ARTICLE, Origin=origin).json["reason"] == "other_site"
    for site in ("cross-site", "same-site"):
        assert api.get("/api/articles", Sec_Fetch_Site=site, Sec_Fetch_Dest="script").status == 403
    assert api.analysers() == []
    assert api.post(ARTICLE, Origin=f"http://{api.address}").status == 200
    behind_proxy = {"Origin": "https://news.example", "Host": "localhost", "Sec_Fetch_Site": "same-origin"}
    assert api.post(ARTICLE, **behind_proxy).status == 200


@pytest.mark.parametrize(("host", "refused"), [("other.example:8080", True), ("192.0.2.7:8080", False)])
def test_a_name_that_a_stranger_points_at_an_open_port_is_another_site(host, refused):
    request = make_mocked_request("POST", "/api/extract", {"Host": host, "Origin": f"http://{host}"})
    assert is_from_another_site(request) == refused


def test_a_page_from_another_site_cannot_use_it_through_the_browser(api, site):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on the PATH")
    base = f"http://{api.address}/api"
    form = f"""<form method=post enctype=text/plain action="{base}/extract">
        <input name='{{"body": "The pier.", "rest": "' value='"}}'><button>Send</button></form>"""
    other = site.put("/", f'<!doctype html><a href="{base}/articles">Link</a>{form}')
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        tab.goto(other)
        assert tab.evaluate(ATTEMPTS, base) == [""] * 5
        for control, status in (("button", 403), ("a", 200)):
            tab.goto(other)
            with tab.expect_navigation() as navigation:
                tab.click(control)
            assert navigation.value.status == status
    assert api.analysers() == []
