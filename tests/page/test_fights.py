"""A whole fight of each game, by tapping alone, whatever the dice bring."""

from playwright.sync_api import expect

from tests.page.people import button

MOST_MOVES = 80


def begin(marta, foe):
    marta.open("turns")
    form = marta.unfold("Start a fight")
    form.get_by_role("group", name="Against").get_by_label(foe).check()
    marta.tap(form, "Start a fight")


def make_foe(marta, name):
    form = marta.unfold("New character").locator("form").first
    form.get_by_label("Name").fill(name)
    form.locator("> button").click()
    marta.answered()


def raise_traits(player, ratings):
    for trait, value in ratings.items():
        dots = player.panel.get_by_role("slider", name=trait, exact=True)
        dots.locator("i").nth(value - 1).tap()
    player.answered()


def move(person, answers):
    """The first thing that the page offers them: an answer, an attack, or the end of the turn."""
    person.back_to_log()
    for name in answers:
        if button(person.status, name).count():
            button(person.status, name).first.click()
            return
    person.open("turns")
    person.answered()
    if button(person.panel, "Attack", exact=True).count():
        button(person.panel, "Attack", exact=True).click()
    else:
        person.back_to_log()
        person.status.locator("[data-command$='/next']").click()


def fight_on(marta, ana, answers):
    """Until a side has nobody left to attack."""
    for _ in range(MOST_MOVES):
        for each in (marta, ana):
            each.answered()
        if marta.log.get_by_text(ONE_SIDE_LEFT).count():
            return
        mover = ana if ana.status.locator(".mine").count() else marta
        move(mover, answers)
        mover.answered()
    raise AssertionError("the fight never ended")
