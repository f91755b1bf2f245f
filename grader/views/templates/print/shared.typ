// What sheets and keys share. Everything in `doc` is set as text, and none of it is evaluated.
#let doc = json(bytes(sys.inputs.doc))
#let accent = rgb("#1d4f91")
#let muted = rgb("#566070")
#let hairline = 0.4pt + rgb("#c5ccd6")

// A formula is as grader/views/print/maths.py describes.
#let maths(b) = if type(b) == str { b } else if type(b) == array { b.map(maths).join() } else {
  let kind = b.kind
  if kind == "fraction" { math.frac(maths(b.above), maths(b.below)) }
  else if kind == "root" { math.sqrt(maths(b.body)) }
  else if kind == "brackets" { math.lr([#symbol(b.open)#maths(b.body)#symbol(b.close)]) }
  else if kind == "accent" { (if b.mark == "bar" { math.macron } else { math.hat })(maths(b.base)) }
  else {
    math.attach(maths(b.base), br: if "sub" in b { maths(b.sub) }, tr: if "sup" in b { maths(b.sup) })
  }
}

#let formula(b, size: it => it) = if type(b) == str { text(font: "New Computer Modern Math", weight: 450, b) } else {
  math.equation(size(maths(b)))
}

#let prose(pieces) = pieces.map(p => if type(p) == str { p } else { formula(p.first()) }).join()

#let small(body) = text(size: 0.86em, fill: muted, body)
#let part-label(name) = text(weight: "bold", fill: accent, name)
#let caption(body) = block(sticky: true, below: 0.6em, strong(body))

// A table of numbers, set a column at a time: a cell for each number takes several times as long.
#let number-columns(headers, columns, totals: (), gap: 0.55em, widths: auto) = table(
  columns: if widths == auto { columns.len() } else { widths },
  align: (_, y) => right + if y == 0 { bottom } else { top },
  stroke: none,
  inset: (x: gap, y: 0.4em),
  table.hline(stroke: 0.7pt), ..headers,
  table.hline(stroke: 0.4pt), ..columns.map(column => par(leading: 0.5em, column)),
  ..if totals.len() > 0 { (table.hline(stroke: 0.4pt), ..totals.map(strong)) },
  table.hline(stroke: 0.7pt),
)

// A page that starts in the middle of a problem repeats its heading: the first mark on the page says which.
#let mark(continued) = [#metadata(continued)<mark>]
#let running-heading = context {
  let first = query(selector(<mark>).after(here())).at(0, default: none)
  if first != none and first.value != none and first.location().page() == here().page() {
    text(fill: accent, weight: "bold", first.value)
  }
}

#let ruled-heading(title, aside) = block(above: 1.6em, below: 0.9em, sticky: true, mark(none) + grid(
  columns: (1fr, auto), align: bottom, inset: (bottom: 0.45em), stroke: (bottom: 0.7pt + accent),
  heading(level: 2, title), small(aside),
))

#let problem-heading(problem) = ruled-heading([#text(fill: accent, problem.heading)#h(0.7em)#problem.title], problem.points)

#let paper(body) = {
  set document(title: doc.title + " · " + doc.student, date: none)
  set text(font: ("Libertinus Serif", "New Computer Modern Math", "DejaVu Sans Mono"), size: 10.5pt, lang: doc.language)
  set par(leading: 0.55em, spacing: 0.85em)
  set page(paper: "a4", margin: (x: 19mm, top: 17mm, bottom: 20mm), header: running-heading, footer: small(grid(
    columns: (1fr, auto), column-gutter: 1em, doc.footer, context counter(page).display("1 / 1", both: true),
  )))
  show heading.where(level: 1): set text(size: 18pt)
  show heading.where(level: 2): set text(size: 12.5pt)
  grid(
    columns: (1fr, auto), column-gutter: 1.5em, row-gutter: 0.9em, align: (left + bottom, right + bottom),
    heading(level: 1, doc.title), small(doc.code),
    text(size: 12pt, doc.owner), small(doc.points),
  )
  body
}
