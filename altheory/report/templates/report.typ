// One function for each block of blocks.py. The document arrives as JSON, so no text is ever read as markup.
#let doc = json(bytes(sys.inputs.document))
#let (ink, quiet, rule, accent) = ("#1c2128", "#555d67", "#d9dde2", "#174a7e").map(rgb)
#let margin = (x: 1.8cm, top: 1.6cm, bottom: 1.9cm)

#set document(title: doc.title.map(s => s.text).sum(default: ""), date: none)
#set page(paper: "a4", margin: margin, footer: context text(8pt, quiet)[altheory #h(1fr) #counter(page).display()])
#set text(10pt, ink, font: ("Libertinus Serif", "DejaVu Sans"), lang: "en")
#set par(leading: 0.55em, spacing: 0.8em)
#show link: set text(accent)
#show regex("\d/([α-ω]|\([^() ]{1,8}\))"): box  // A line does not end within 1/ε.

// Lets a very long word break at the end of a line.
#let long-word = regex("\S{30,}")
#let words(string) = string.replace(long-word, long => long.text.clusters().chunks(8).map(array.join).join("\u{200b}"))

#let accents = ("~": sym.tilde, "^": sym.hat, "¯": sym.macron, "→": sym.arrow, "˙": sym.dot)

#let node(n) = {
  let parts = n.children.map(node)
  let row = parts.sum(default: [])
  let glyph = if n.text.clusters().len() == 1 { [#symbol(n.text)] } else { [#n.text] }
  if n.tag == "mspace" { h(float(n.attributes.width.trim("em")) * 1em) }
  else if n.tag == "mtext" { [#n.text] }
  else if n.text in ("/", "|", "‖") or (n.tag, n.text) == ("mn", ",") { math.class("normal", glyph) }
  else if "mathvariant" in n.attributes { math.upright(glyph) }
  else if n.tag in ("mi", "mn", "mo") { glyph }
  else if n.tag == "msqrt" { math.sqrt(row) }
  else if n.tag == "mroot" { math.root(..parts.rev()) }
  else if n.tag == "mfrac" and "linethickness" in n.attributes { math.vec(delim: none, ..parts) }
  else if n.tag == "mfrac" { math.frac(..parts) }
  else if n.tag == "mover" and n.children.last().text == "―" { math.overline(parts.first()) }
  else if n.tag == "mover" and n.children.last().text in accents { math.accent(parts.first(), accents.at(n.children.last().text)) }
  else if n.tag == "mover" { math.attach(math.limits(parts.first()), t: parts.last()) }
  else if n.tag == "msup" { math.attach(parts.first(), t: parts.last()) }
  else if n.tag in ("msub", "munder") { math.attach(parts.first(), b: parts.last()) }
  else if n.tag in ("msubsup", "munderover") { math.attach(parts.first(), b: parts.at(1), t: parts.last()) }
  else if n.tag == "mtable" { math.mat(delim: none, ..n.children.map(line => line.children.map(node))) }
  else if parts.len() > 1 and n.children.first().attributes.at("stretchy", default: "") == "true" { math.lr(row) }
  else { row }
}

#let code(string) = text(0.8em, font: "DejaVu Sans Mono", words(string))

#let jump(anchor, body) = context link(query(label(anchor)).first().location(), body)

#let span(s) = {
  let shown = if s.power == "" { words(s.text) } else { super(typographic: false, size: 0.72em, s.power) }
  let body = if s.formula != () {
      let equation = math.equation(s.formula.map(node).sum())
      if s.text.len() < 32 { box(equation) } else { equation }  // A short one is not broken.
    }
    else if s.style == "strong" { strong(shown) }
    else if s.style == "code" { code(s.text) }
    else if s.style == "quiet" { text(quiet, shown) }
    else { shown }
  if s.link == "" { [#body] } else { jump(s.link, body) }
}

#let spans(all) = all.map(span).sum(default: [])
#let mark(tone) = text(0.85em, font: "DejaVu Sans", tone.mark + " ")
#let badge(b) = box(fill: rgb(b.tone.paper), radius: 2pt, inset: (x: 0.4em), outset: (y: 0.25em),
  text(0.9em, rgb(b.tone.ink), weight: "semibold", mark(b.tone) + b.words))
#let either(x) = if type(x) == dictionary { badge(x) } else { spans(x) }
#let picture(p, width) = image(bytes(p.svg), format: "svg", width: width, alt: p.alt)
#let caption(body) = block(sticky: true, above: 1.1em, below: 0.55em, text(0.95em, accent, weight: "bold", body))

#let show-heading(b) = {
  if b.new_page { pagebreak(weak: true) }
  let chapter = b.level == 2
  show heading: set text(if chapter { 15pt } else { 12pt }, if chapter { accent } else { ink })
  block(sticky: true, breakable: false, width: 100%, above: 2.2em, below: 0.8em,
    stroke: if chapter { (bottom: 0.8pt + accent) }, inset: (bottom: if chapter { 5pt } else { 0pt }), {
    if b.anchor != "" [#metadata(none)#label(b.anchor)]
    if b.above != "" { block(below: 0.6em, text(8pt, quiet, words(b.above))) }
    grid(columns: (1fr, auto), column-gutter: 1em, align: horizon,
      heading(level: b.level - 1, spans(b.text)), if b.badge != none { badge(b.badge) })
  })
}

#let show-paragraph(b) = {
  let body = spans(b.text)
  if b.role == "statement" { block(sticky: true, width: 100%, fill: rgb("#f4f7fa"), stroke: (left: 2pt + accent), inset: (x: 8pt, y: 7pt), body) }
  else if b.role == "aside" { block(stroke: (left: 2pt + rgb("#d9b64a")), inset: (left: 8pt, y: 2pt), text(0.9em, body)) }
  else if b.role == "small" { text(0.85em, par(body)) }
  else if b.role == "label" { caption(body) }
  else { par(body) }
}

#let show-terms(b) = block(breakable: b.items.len() > 6, above: 1.1em, below: 1.1em, grid(columns: (24%, 1fr), column-gutter: 1em, row-gutter: 0.9em,
  ..b.items.map(((name, meaning)) => (either(name), spans(meaning))).flatten()))

#let show-figures(b) = for pair in b.pictures.chunks(2) {
  block(breakable: false, width: 100%, above: 1.3em, align(center, grid(columns: (48%,) * pair.len(), column-gutter: 4%, row-gutter: 4pt,
    ..pair.map(p => picture(p, 100%)), ..pair.map(p => pad(left: 6pt, align(left, text(0.85em, spans(p.caption))))))))
}

#let show-grid(b) = {
  let count = (b.header, ..b.rows).map(array.len).fold(1, calc.max)
  let cell(c) = if c.tone == none { spans(c.text) } else {
    table.cell(fill: rgb(c.tone.paper), stroke: (x: 1pt + white), text(rgb(c.tone.ink), mark(c.tone) + spans(c.text)))
  }
  // A table too wide for the page is continued below, with its first column repeated.
  let rest = range(1, count)
  let groups = if rest == () { ((),) } else { rest.chunks(calc.ceil(rest.len() / calc.ceil(rest.len() / 9))) }
  for (index, group) in groups.enumerate() {
    let pick(row) = if row == () { () } else { (0, ..group).map(column => row.at(column)) }
    if b.title != () or index > 0 { caption(spans(b.title) + if index > 0 { " (continued)" }) }
    set text(if group.len() > 6 { 0.75em } else { 0.85em })
    block(breakable: b.rows.len() > 12 or b.rows.flatten().any(c => c.text.any(s => s.text.len() > 200)), table(columns: group.len() + 1, inset: (x: 0.55em, y: 0.48em),
      stroke: (_, y) => (bottom: if y == 0 and b.header != () { 0.6pt + ink } else { 0.4pt + rule }),
      table.header(..pick(b.header).map(name => strong(words(name)))), ..b.rows.map(pick).flatten().map(cell)))
  }
}

// With `held`, the last test stays on the page of what follows.
#let show-tests(b, held: false) = for (index, test) in b.tests.enumerate(start: 1) {
  set text(9pt)
  set par(spacing: 0.6em, leading: 0.5em)
  let story = par[#strong(spans(test.name)) #h(0.3em) #badge(test.badge)] + test.lines.map(line => par(spans(line))).sum(default: [])
  let gauges = test.gauges.map(p => block(breakable: false, stack(spacing: 3pt, text(7.5pt, spans(p.caption)), picture(p, 100%))))
  let tall = gauges.len() > 6 or (test.name, test.lines).flatten().map(s => s.text.len()).sum(default: 0) > 1500
  block(width: 100%, breakable: tall, sticky: held and index == b.tests.len(), stroke: (top: 0.4pt + rule), inset: (top: 5pt), above: 0.7em, below: 0.7em,
    if gauges.len() in (1, 2) { grid(columns: (1fr, 31.5%), column-gutter: 1.4em, story, stack(spacing: 4pt, ..gauges)) }
    else if gauges != () { block(sticky: true, story) + grid(columns: (1fr,) * 3, column-gutter: 1.4em, row-gutter: 4pt, align: bottom, ..gauges) }
    else { story })
}

#let summary-table(b, size) = text(size, table(
  columns: (15em, 1fr, auto, auto), inset: (x: 0.35em, y: 0.36em), stroke: (_, _) => (bottom: 0.3pt + rule),
  align: (left, left, left, right),
  ..for (part, entries) in b.parts {
    let head(body, ..options) = table.cell(..options, inset: (top: 1em), stroke: (bottom: 0.6pt + ink), text(accent, strong(body)))
    (head(words(part), colspan: 2), head[Verdict], head[Controls refuted])
    for e in entries { (jump(e.link, code(e.id)), spans(e.title), badge(e.badge), either(e.controls)) }
  }))

// The largest type at which the summary fits what is left of its page.
#let show-summary(b) = context {
  let room = page.height - margin.bottom - here().position().y - 12pt
  let fits(size) = measure(summary-table(b, size), width: page.width - 2 * margin.x).height <= room
  let size = (9.5pt, 9pt, 8.5pt, 8pt, 7.5pt, 7pt, 6.5pt).find(fits)
  summary-table(b, if size == none { 9pt } else { size })
}

#let cards-grid(b, width) = grid(columns: (1fr, 1fr), column-gutter: 2em, row-gutter: 0.5em,
  ..for pair in b.cards.chunks(2) {
    let row(part) = (..pair.map(part), [], []).slice(0, 2)
    row(card => block(width: 100%, stroke: (top: 0.8pt + accent), inset: (top: 6pt), {
      grid(columns: (1fr, auto), align: horizon, text(12pt, strong(spans(card.title))), badge(card.badge))
      par(spans(card.claim))
      text(9pt, par(card.found.map(spans).join(linebreak())))
    }))
    row(card => if card.picture != none and width > 0% { pad(y: 4pt, align(center, picture(card.picture, width))) })
  })

// The largest figures at which the cards fit what is left of their page, less some lines for what follows.
#let show-cards(b) = context {
  let room = page.height - margin.bottom - here().position().y - 72pt
  let fits(width) = measure(cards-grid(b, width), width: page.width - 2 * margin.x).height <= room
  let width = (100%, 92%, 84%, 76%, 68%, 60%, 52%).find(fits)
  block(above: 1.2em, cards-grid(b, if width == none { 100% } else { width }))
}

#let show-method(b) = {
  let title(body) = block(below: 0.7em, text(0.95em, accent, weight: "bold", body))
  let steps = b.steps.map(step => pad(left: step.indent * 1.1em, par(hanging-indent: 1.6em, spans(step.text))))
  block(breakable: false, above: 0.9em, grid(columns: (39%, 1fr), column-gutter: 1.2em,
    block(width: 100%, stroke: 0.5pt + rule, radius: 2pt, inset: 7pt, title(spans(b.name)) + text(0.9em, stack(spacing: 0.7em, ..steps))),
    pad(top: 7pt, title[The idea of the proof] + b.proof.map(each => par(spans(each))).sum(default: []))))
}

#let show-outcomes(b) = for each in b.outcomes {
  block(breakable: false, width: 100%, stroke: (top: 0.4pt + rule), inset: (top: 4.5pt), above: 0.5em, below: 0.7em,
    text(0.9em, grid(columns: (1fr, auto), column-gutter: 1em, [#strong[#spans(each.title).] #spans(each.found)], badge(each.badge))))
}

#let show-contents(b) = {
  let line((title, anchor)) = jump(anchor, [#spans(title) #h(1fr) #context query(label(anchor)).first().location().page()])
  let halves = b.entries.chunks(calc.ceil(b.entries.len() / 2)).map(half => stack(spacing: 0.42em, ..half.map(line)))
  caption[Contents]
  block(breakable: false, text(8pt, grid(columns: (1fr, 1fr), column-gutter: 2.5em, ..halves)))
}

#let layouts = (heading: show-heading, paragraph: show-paragraph, terms: show-terms, figures: show-figures,
  grid: show-grid, tests: show-tests, summary: show-summary, cards: show-cards, method: show-method,
  outcomes: show-outcomes, contents: show-contents)

#let lay-out(given) = {
  let blocks = given.map(b => if b.kind == "fold" { (b.heading, ..b.blocks) } else { b }).flatten()
  for (b, next) in blocks.zip(blocks.slice(calc.min(1, blocks.len())) + (none,)) {
    let held = b.kind == "tests" and next != none and next.at("role", default: "") == "small"
    let body = if b.kind == "lesson" { text(11pt, lay-out(b.blocks)) }
      else if held { show-tests(b, held: true) } else { layouts.at(b.kind)(b) }
    // Prose stays on the page of the evidence that it introduces.
    let introduces = b.kind == "paragraph" and next != none and next.kind in ("paragraph", "tests", "figures", "grid", "terms")
    if introduces and b.role != "label" { block(sticky: true, body) } else { body }
  }
}

#block(below: 1em, text(19pt, weight: "bold", spans(doc.title)))
#lay-out(doc.blocks)
