"""A post as HTML: who made it, how it is marked, and its card."""

from collections.abc import Callable

from markupsafe import Markup

from tirada.language import Language, Phrase, phrase, say
from tirada.render.blocks import blocks_html
from tirada.render.colours import Palette
from tirada.render.drawings import avatar, icon, moment
from tirada.render.inline_rolls import prose_with_rolls
from tirada.render.links import Links
from tirada.render.markdown import prose_html
from tirada.render.markup import NOTHING, fill, joined
from tirada.table.model.pages import PageShared
from tirada.table.model.posts import Notice, Picture, Post, Prose, Voice
from tirada.table.secrecy.pages import Origin

PictureAddress = Callable[[str], str]
"""Gives the `src` of a picture, by its id."""

_NO_MEMBERS = Palette()


def post_html(
    post: Post,
    language: Language,
    address_of: PictureAddress,
    palette: Palette = _NO_MEMBERS,
    links: Links | None = None,
) -> Markup:
    """A post that came out of the gate. Only its links to pages depend on who reads it."""
    card, speaker = post.card, post.speaker
    name = (speaker.name or say(speaker.label, language)) if speaker else post.author_name
    look: str
    if isinstance(card, Prose):
        look, content = card.voice, _prose(card, language)
        content = links.within(content, Origin.of(post)) if links else content
    elif isinstance(card, Notice):
        look, content = "heading" if card.heading else "notice", _notice(post, card, name, language)
    elif isinstance(card, Picture):
        look, content = "picture", _picture(card, name, language, address_of)
    else:
        blocks = blocks_html(card.layout(), language)
        if links and isinstance(card, PageShared) and (page := links.notebook.pages.get(card.page)):
            blocks += fill("<p>{}</p>", links.to(page, say(phrase("notebook.read"), language)))
        look, content = "card", fill('<div class="content blocks">{}</div>', blocks)
    is_edited = isinstance(card, Prose | Picture) and card.edited
    is_marked = post.audience or post.struck or post.revealed or post.removed or is_edited
    opening = marks = closing = NOTHING
    if not isinstance(card, Notice):
        marks = _marks(post, language) if is_marked else NOTHING
        if name:
            portrait = address_of(speaker.portrait) if speaker and speaker.portrait else None
            hue = palette.of_post(post, name)
            has_face = bool(speaker) or (post.imported and look == Voice.SPEECH)
            opening = _opening(name, hue, post.author_name, has_face, portrait, look, language)
            closing = fill("{}</header>", moment(post.at // 1000 * 1000))
        if post.reply_to:
            content = _quotation(post.reply_to, language) + content
    return fill(
        '<article id="post-{}" class="post {}" data-author="{}" data-at="{}"{}>{}{}{}{}</article>',
        post.id,
        _classes(post, look) if is_marked else look,
        post.author or "",
        post.at,
        fill(' data-readers="{}"', " ".join(post.audience.members)) if post.audience else NOTHING,
        opening,
        marks,
        closing,
        content,
    )


def _classes(post: Post, look: str) -> str:
    classes = look
    if post.audience:
        classes += " whispered" if post.recipients else " secret"
        if post.audience.blind:
            classes += " blind"
        if _is_bookkeeping(post):
            classes += " bookkeeping"
    if post.struck:
        classes += " struck"
    if post.removed:
        classes += " removed"
    return classes


def _is_bookkeeping(post: Post) -> bool:
    """Experience is news, though it too is written on a sheet."""
    if not isinstance(post.card, Notice) or post.card.heading:
        return False
    key = post.card.phrase.key
    return key.startswith(("sheet.", "character.")) and key != "sheet.awarded"


def _opening(
    name: str,
    hue: str,
    author: str,
    has_face: bool,
    portrait: str | None,
    look: str,
    language: Language,
) -> Markup:
    parts = []
    if has_face:
        parts.append(avatar(name, hue, portrait))
    elif look != Voice.OFF_TOPIC:
        parts.append(fill('<span class="avatar narrator">{}</span>', icon("quill")))
    parts.append(fill('<b class="speaker">{}</b>', name))
    if name != author:
        parts.append(fill('<span class="author">{}</span>', author))
    if look == Voice.OFF_TOPIC:
        aside = say(phrase("plain.off_topic"), language)
        parts.append(fill('<span class="author">{}</span>', aside))
    elif look in (Voice.ACTION, Voice.NARRATION):
        voice = say(phrase("block.voice." + look), language)
        parts.append(fill('<span class="unseen">{}</span>', voice))
    return fill('<header class="{}">{} ', hue, joined(parts, " "))


def _marks(post: Post, language: Language) -> Markup:
    def mark(classes: str, drawing: str, words: Phrase) -> Markup:
        return fill('<span class="{}">{} {}</span> ', classes, icon(drawing), say(words, language))

    marks = []
    if post.recipients:
        marks.append(mark("mark private", "lock", phrase("plain.whisper", names=post.recipients)))
    elif post.audience and post.audience.blind:
        marks.append(mark("mark private", "veil", phrase("block.blind")))
    elif post.audience:
        secret = phrase("plain.secret") if post.audience.members else phrase("block.gm_only")
        marks.append(mark("mark private", "lock", secret))
    if post.revealed:
        marks.append(mark("mark", "eye", phrase("plain.revealed")))
    if post.struck:
        marks.append(mark("mark", "undo", phrase("plain.struck")))
    if isinstance(post.card, Prose | Picture) and post.card.edited:
        marks.append(fill('<span class="mark">{}</span> ', say(phrase("block.edited"), language)))
    return joined(marks)


def _quotation(post_id: str, language: Language) -> Markup:
    """Only its frame. The page fills it from that post, as the gate gives it to each reader."""
    return fill(
        '<a class="quotation" href="{}" data-quotes="{}">{}'
        '<span class="unseen">{} </span><span data-kept>{}</span></a>',
        f"?post={post_id}",
        post_id,
        icon("reply"),
        say(phrase("block.reply_to"), language),
        say(phrase("block.an_earlier_post"), language),
    )


def _prose(card: Prose, language: Language) -> Markup:
    content = fill('<div class="content prose">{}</div>', prose_with_rolls(card))
    return _with_versions(content, card, language)


def _with_versions(content: Markup, card: Prose | Picture, language: Language) -> Markup:
    if not card.earlier:
        return content
    return fill(
        '{}<details class="aside versions"><summary>{}</summary><ol>{}</ol></details>',
        content,
        say(phrase("block.versions", count=len(card.earlier)), language),
        joined(fill('<li class="prose">{}</li>', prose_html(text)) for text in card.earlier),
    )


def _notice(post: Post, card: Notice, name: str, language: Language) -> Markup:
    words = say(card.phrase, language)
    if card.heading:
        marks = _marks(post, language) if post.struck else NOTHING
        return fill('<h2 class="content">{}</h2>{}', words, marks)
    marks = _marks(post, language) if post.audience or post.struck else NOTHING
    about = fill("<b>{}</b> · ", name) if post.speaker else NOTHING
    return fill('<p class="content">{}{}</p> {}', about, words, marks)


def _picture(card: Picture, name: str, language: Language, address_of: PictureAddress) -> Markup:
    figure = fill(
        '<figure class="content"><img src="{}" alt="{}" loading="lazy">{}</figure>',
        address_of(card.picture),
        card.caption or say(phrase("block.picture", name=name), language),
        fill("<figcaption>{}</figcaption>", card.caption) if card.caption else NOTHING,
    )
    return _with_versions(figure, card, language)
