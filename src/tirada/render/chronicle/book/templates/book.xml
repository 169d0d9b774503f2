{% macro container() %}
<?xml version="1.0" encoding="utf-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
  <rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles>
</container>
{% endmacro %}

{% macro package(cover, id, modified, spine, images) %}
<?xml version="1.0" encoding="utf-8"?>
<package version="3.0" unique-identifier="id" xml:lang="{{ language }}" xmlns="http://www.idpf.org/2007/opf">
  <metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
    <dc:identifier id="id">{{ id.urn }}</dc:identifier>
    <dc:title>{{ cover.title }}</dc:title>
    <dc:language>{{ language }}</dc:language>
    {% for name in cover.gms %}
    <dc:creator>{{ name }}</dc:creator>
    {% endfor %}
    <dc:description>{{ cover.viewer }}</dc:description>
    <meta property="dcterms:modified">{{ modified }}</meta>
    <meta name="cover" content="cover-image"/>
  </metadata>
  <manifest>
    <item id="cover-image" href="cover.jpg" media-type="image/jpeg" properties="cover-image"/>
    <item id="styles" href="book.css" media-type="text/css"/>
    {% for name in spine %}
    <item id="{{ name }}" href="{{ name }}.xhtml" media-type="application/xhtml+xml"{% if name == "contents" %} properties="nav"{% endif %}/>
    {% endfor %}
    {% for name in images %}
    <item id="{{ name }}" href="{{ name }}" media-type="image/jpeg"/>
    {% endfor %}
  </manifest>
  <spine>
    {% for name in spine %}
    <itemref idref="{{ name }}"/>
    {% endfor %}
  </spine>
</package>
{% endmacro %}

{% macro document(title, body) %}
<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE html>
<html lang="{{ language }}" xml:lang="{{ language }}" xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops">
<head>
<title>{{ title }}</title>
<link rel="stylesheet" type="text/css" href="book.css"/>
</head>
<body>
{{ body }}
</body>
</html>
{% endmacro %}

{% macro cover(title) %}
<section class="cover" epub:type="cover"><img src="cover.jpg" alt="{{ title }}"/></section>
{% endmacro %}

{% macro title_page(cover, above, dates) %}
<section class="opening" epub:type="titlepage">
  <p class="setting">{{ above }}</p>
  <h1>{{ cover.title }}</h1>
  <p>{{ t("chronicle.run_by", names=cover.gms) }}</p>
  <p class="note">{{ dates }}<br/>{{ cover.viewer }}</p>
</section>
{% endmacro %}

{% macro contents(has_cast, stories, has_notebook) %}
<nav epub:type="toc">
  <h1 class="opening">{{ t("chronicle.contents") }}</h1>
  <ol>
    {% if has_cast %}<li><a href="cast.xhtml">{{ t("chronicle.cast") }}</a></li>{% endif %}
    {% for story, chapters in stories %}
    {% if story %}<li><a href="chapter-{{ chapters[0].number }}-1.xhtml">{{ story }}</a><ol>{% endif %}
    {% for chapter in chapters %}
    <li><a href="chapter-{{ chapter.number }}-1.xhtml">{{ chapter.title }}</a></li>
    {% endfor %}
    {% if story %}</ol></li>{% endif %}
    {% endfor %}
    {% if has_notebook %}<li><a href="notebook.xhtml">{{ t("notebook.title") }}</a></li>{% endif %}
  </ol>
</nav>
{% endmacro %}

{% macro cast(parts) %}
<h1 class="opening">{{ t("chronicle.cast") }}</h1>
{% for part, portrait in parts %}
<p class="part">
  {% if portrait %}<img src="{{ portrait }}" alt=""/><br/>{% endif %}
  <b>{{ part.name }}</b>
  {% if part.player and part.player != part.name %}<br/><span class="note">{{ part.player }}</span>{% endif %}
</p>
{% endfor %}
{% endmacro %}

{% macro heading(chapter, day) %}
<header class="opening">
  <p class="setting">{{ chapter.setting }} · {{ day }}</p>
  <h1>{{ chapter.title }}</h1>
</header>
{% endmacro %}

{% macro byline(name, notes) %}
{% if name or notes %}<p class="speaker">{{ name }}{% if notes %} <span class="note">({{ notes|join(", ") }})</span>{% endif %}</p>{% endif %}
{% endmacro %}

{% macro prose(voice, name, notes, text) %}
<div class="post {{ voice }}">{{ byline(name, notes) }}{{ text }}</div>
{% endmacro %}

{% macro picture(name, notes, address, caption) %}
<div class="post picture">
  {% if notes %}{{ byline(name, notes) }}{% endif %}
  <img src="{{ address }}" alt="{{ caption or t('block.picture', name=name) }}"/>
  {% if caption and address %}<p class="note">{{ caption }}</p>{% endif %}
</div>
{% endmacro %}

{% macro card(name, notes, lines) %}
<div class="post card">{{ byline(name, notes) }}{% for line in lines %}<p>{{ line }}</p>{% endfor %}</div>
{% endmacro %}

{% macro appendix(pages) %}
<header class="opening">
  <p class="setting">{{ t("chronicle.appendix") }}</p>
  <h1>{{ t("notebook.title") }}</h1>
</header>
<ul>{% for name, title in pages %}<li><a href="{{ name }}.xhtml">{{ title }}</a></li>{% endfor %}</ul>
{% endmacro %}

{% macro page(page, text) %}
<header class="opening">
  <p class="setting">{{ t("notebook.kind." ~ page.kind) }}</p>
  <h2>{{ page.title }}</h2>
</header>
{{ text }}
{% endmacro %}
