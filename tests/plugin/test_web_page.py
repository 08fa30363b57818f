import shutil

import pytest
from playwright.sync_api import expect, sync_playwright


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def page(browser, server):
    page = browser.new_page(viewport={"width": 360, "height": 640})
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(f"{server.url}/webhooks/web_chat")
    yield page
    page.close()
    assert errors == []
    assert all(url.startswith(server.url) for url in requests)


def send(page, text):
    """By keyboard alone: the box has the focus from the start."""
    count = page.locator(".bot").count()
    expect(page.locator("#message")).to_be_focused()
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")
    expect(page.locator(".bot")).to_have_count(count + 1, timeout=30_000)
    return page.locator(".bot .text").last.inner_text()


def test_tags_are_shown_and_the_conversation_survives_a_reload(page):
    send(page, "my dog died")
    send(page, "track my order")
    page.reload()
    expect(page.locator(".user").first.locator(".tag")).to_have_text(["statement", "sadness"])
    assert send(page, "123456").startswith("Order 123456")
    page.get_by_role("button", name="New chat").click()
    expect(page.locator(".message")).to_have_count(0)


def test_buttons_work_by_keyboard(page):
    send(page, "I am furious, this is useless")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".user .text").last).to_have_text("Yes, a person")
    expect(page.locator(".bot .text").last).to_contain_text("pass you to a person")


def test_the_menu_chooses_the_replys_emotion(page, tagger):
    page.get_by_label("Reply with").select_option("surprise")
    assert tagger.predict([send(page, "I walked to the shop today")])[0].name == "surprise"


def test_typed_markup_stays_text_and_nothing_overflows_a_phone(page):
    text = "<img src=x onerror=alert(1)><b>" + "w" * 200
    send(page, text)
    page.reload()
    expect(page.locator(".user .text")).to_have_text(text)
    assert page.locator("#log img, #log b").count() == 0
    assert page.evaluate("[document.documentElement, log].every((node) => node.scrollWidth <= node.clientWidth)")


def test_a_message_that_cannot_be_delivered_is_not_lost(page):
    page.route("**/webhook", lambda route: route.abort())
    page.keyboard.insert_text("hello")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_contain_text("Not delivered")
    expect(page.locator("#message")).to_have_value("hello")
