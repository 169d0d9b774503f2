"""A picture stays with the message that it was chosen for."""

from playwright.sync_api import expect

from tests.server.page.test_accessibility import findings
from tests.support.people import button
from tests.support.samples import picture_file


def choose_picture(person):
    file = {"name": "map.png", "mimeType": "image/png", "buffer": picture_file(color="teal")}
    person.page.locator("#picture").set_input_files(file)


def choose_slow_picture(person):
    """Gives the upload, which waits to be let through."""
    held = []
    person.page.route("**/pictures?*", lambda route: held.append(route))
    with person.page.expect_request("**/pictures?*"):
        choose_picture(person)
    person.answered()
    return held[0]


def test_a_whisper_sent_during_the_upload_takes_its_picture_along(table):
    _, ana, kerr, eva = table("generic", "Ana", "Kerr", "Eva")
    ana.whisper_to("Kerr")
    upload = choose_slow_picture(ana)
    ana.page.locator("#caption").fill("The way in")
    ana.write("Look at this.")
    expect(ana.page.locator("#pending")).to_contain_text("Uploading the picture")
    ana.whisper_to()
    ana.write("Nothing to see.")

    upload.continue_()

    expect(eva.post("Nothing to see.")).to_be_visible()
    expect(eva.log.locator(".picture")).to_have_count(0)
    expect(kerr.log.locator(".speech, .picture")).to_contain_text(
        ["Look at this.", "The way in", "Nothing to see."]
    )
    expect(kerr.post("The way in")).to_have_class("post picture whispered")
    expect(ana.page.locator("#attached")).to_be_hidden()


def test_a_message_whose_picture_fails_comes_back_unsent(table):
    _, ana, kerr = table("generic", "Ana", "Kerr")
    ana.whisper_to("Kerr")
    upload = choose_slow_picture(ana)
    ana.write("Look at this.")
    ana.whisper_to()

    upload.abort("connectionreset")

    expect(ana.trouble).to_contain_text("its picture was not uploaded")
    expect(ana.text).to_have_value("Look at this.")
    expect(ana.page.locator("#whispering")).to_contain_text("Kerr")
    kerr.answered()
    expect(kerr.post("Look at this.")).to_have_count(0)


def test_a_message_whose_upload_a_reload_cut_short_comes_back_unsent(table):
    _, ana = table("generic", "Ana")
    choose_slow_picture(ana)
    ana.write("Look at this.")

    ana.page.on("dialog", lambda dialog: dialog.accept())
    ana.page.reload()

    expect(ana.text).to_have_value("Look at this.")
    expect(ana.connected().post("Look at this.")).to_have_count(0)


def test_a_picture_that_was_removed_while_uploading_stays_removed(table):
    _, ana = table("generic", "Ana")
    upload = choose_slow_picture(ana)
    button(ana.page, "Remove the picture").click()
    with ana.page.expect_request_finished():
        upload.continue_()

    ana.say("Just words.", "And more.")

    expect(ana.log.locator(".picture")).to_have_count(0)


def test_a_picture_is_in_sight_on_a_small_phone_and_its_caption_can_be_edited(table):
    marta, ana, _, _ = table("generic", "Ana", "Kerr", "Eva")
    ana.page.set_viewport_size({"width": 360, "height": 640})
    ana.whisper_to("Kerr")
    choose_picture(ana)
    expect(ana.page.locator("#attached img")).to_be_in_viewport(ratio=1)
    expect(ana.page.locator(".entry button")).to_be_in_viewport(ratio=1)
    assert findings(ana) == []
    ana.page.locator("#caption").fill("The mpa")
    ana.say("")

    ana.act_on(ana.post("The mpa"), "Edit")
    editor = ana.page.locator("#editor")
    expect(editor.get_by_role("textbox", name="Caption")).to_have_value("The mpa")
    editor.get_by_role("textbox").fill("The map")
    ana.tap(editor, "Save")

    expect(marta.log.locator("figcaption")).to_have_text("The map")
    expect(marta.log.locator(".versions")).to_contain_text("The mpa")
    expect(ana.post("The mpa")).to_have_count(0)
