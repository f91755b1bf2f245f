#import "shared.typ": *
#show: paper

#let note(body) = if body != "" {
  block(width: 100%, inset: 0.65em, sticky: true, fill: rgb("#f1f5fb"), stroke: (left: 2pt + accent), body)
}

#let cell(content) = if type(content) == str {
  box(stroke: 0.4pt + accent, radius: 2pt, inset: (x: 0.6em), outset: (y: 0.2em), part-label(content))
} else { prose(content) }

#let plot(shown) = block(breakable: false, {
  caption(shown.caption)
  image(bytes(shown.svg), format: "svg", alt: shown.description, width: shown.millimetres * 1mm)
})

#let exhibit(shown) = if shown.kind == "plot" { plot(shown) } else if shown.kind == "listing" {
  caption(shown.caption)
  let lines = shown.text.split("\n")
  // A letter of this font is 0.602 em wide.
  let size = calc.min(8.5pt, 164mm / (0.602 * calc.max(1, ..lines.map(line => line.clusters().len()))))
  show raw: set text(size: size)
  block(width: 100%, inset: 3mm, stroke: hairline, breakable: lines.len() > 45, raw(shown.text, block: true))
} else if shown.kind == "table" {
  block(breakable: shown.rows.len() > 25, {
    caption(shown.caption)
    table(
      columns: shown.width, stroke: none, inset: (x: 0.65em, y: 0.45em),
      align: (x, _) => bottom + if x == 0 { left } else { right },
      table.hline(stroke: 0.7pt),
      ..if shown.header.len() > 0 { (table.header(..shown.header.map(prose)), table.hline(stroke: 0.4pt)) },
      ..shown.rows.flatten().map(entry => cell(entry.cell)),
      table.hline(stroke: 0.7pt),
    )
  })
} else {
  block(breakable: false, {
    caption(shown.caption)
    block(below: 0.7em, shown.legend.map(((symbol, words)) => if symbol == "" [#words] else [#emph(symbol): #words]).join(h(1.5em, weak: true) + [ ]))
    stack(dir: ltr, spacing: 1.4em, ..shown.blocks.map(columns => number-columns(
      (small(shown.number), ..shown.symbols.map(emph)), (text(fill: muted, columns.first()), ..columns.slice(1)),
    )))
    small(shown.file)
  })
}

#let label(field) = block(width: 100%, {
  prose(field.prompt)
  if field.hint != "" { linebreak(); small(field.hint) }
  for name in field.symbols { [ ]; box(raw(name)); h(0.4em) }
})

#let answer-box(field) = rect(width: 100%, height: 7.8mm, stroke: 0.6pt + muted, radius: 2pt)

#let option(field, (letter, words)) = (
  box(width: 0.85em, height: 0.85em, baseline: 0.12em, stroke: 0.6pt + muted, radius: if field.several { 1pt } else { 50% }),
  text(fill: muted, letter),
  prose(words),
)

#let ruled(count) = stack(..(block(width: 100%, height: 8mm, stroke: (bottom: 0.4pt + muted)),) * count)

#let question(field, continued, sticky: false) = block(breakable: false, sticky: sticky, spacing: 0.6em, {
  let (id, id-width) = ([#part-label(field.label)\ #small(field.points)], 4.9em)
  mark(continued)
  if field.lines > 0 {
    grid(columns: (id-width, 1fr), inset: (y: 0.5em), id, stack(label(field), ruled(field.lines)))
  } else if field.options.len() > 0 {
    let options = grid(columns: (auto, auto, 1fr), gutter: 0.6em, ..field.options.map(option.with(field)).flatten())
    grid(columns: (id-width, 1fr), inset: (y: 0.5em), id, stack(spacing: 0.7em, label(field), options))
  } else if field.wide {
    grid(columns: (id-width, 1fr), inset: (y: 0.3em), id, stack(spacing: 0.7em, label(field), answer-box(field)))
  } else {
    grid(columns: (id-width, 1fr, 1em, 52mm), align: horizon, inset: (y: 0.05em), id, label(field), none, answer-box(field))
  }
})

#let excerpt(shown) = block(breakable: false, {
  caption(shown.caption)
  set text(size: if doc.excerpts.len() == 1 { 10pt } else if shown.widths.sum() > 46 { 7pt } else { 8pt })
  number-columns(shown.headers, shown.columns, gap: 0.15em, widths: (auto,) + shown.widths.map(width => width * 1fr))
})

#if doc.blanks.len() > 0 {
  let blank = box(width: 100%, height: 7mm, stroke: (bottom: 0.5pt + muted))
  grid(columns: (auto, 2fr, auto, 1fr), column-gutter: 0.8em, align: bottom, ..doc.blanks.map(name => (name, blank)).flatten())
}
#if doc.group != "" { par(doc.group) }
#note(doc.precision)

#for problem in doc.problems {
  problem-heading(problem)
  block(sticky: true, below: 1.2em, for paragraph in problem.paragraphs { par(prose(paragraph)) })
  for row in problem.exhibits {
    block(spacing: 1.2em, if row.len() == 1 { exhibit(row.first()) } else {
      grid(columns: (1fr, 1fr), column-gutter: 6mm, ..row.map(exhibit))
    })
  }
  note(problem.precision)
  // The last questions go to a new page together, where a single one would be overlooked.
  let (count, kept) = (problem.fields.len(), if problem.fields.any(field => field.lines > 0) { 2 } else { 3 })
  for (index, field) in problem.fields.enumerate(start: 1) {
    question(field, problem.continued, sticky: count - kept < index and index < count)
  }
}

#if doc.excerpts.len() > 0 {
  ruled-heading(doc.tables, "")
  block(grid(columns: if doc.excerpts.len() == 1 { 70% } else { (1fr, 1fr) }, column-gutter: 8mm, row-gutter: 1.6em, ..doc.excerpts.map(excerpt)))
}
