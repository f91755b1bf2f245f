#import "shared.typ": *
#show: paper

#let equation(sides) = sides.map(formula.with(size: math.display)).join(h(0.33em))

#let worked-table(shown) = block(breakable: false, {
  set text(size: 8.5pt)
  number-columns(shown.headers.map(prose), shown.columns, totals: shown.totals)
  if shown.more != "" { small(shown.more) }
})

#let worked-step(step, continued) = block(breakable: step.tables.len() > 1, above: 1.2em, {
  mark(continued)
  if step.label != "" { part-label(step.label); h(0.5em) }
  [#strong(prose(step.title)) #prose(step.explanation)]
  step.tables.map(worked-table).join()
  if step.sides.len() > 0 { pad(left: 1.5em, y: 0.2em, par(leading: 1em, equation(step.sides))) }
  if step.conclusion != "" { par(step.conclusion) }
})

#for problem in doc.problems {
  problem-heading(problem)
  table(
    columns: (auto, 8fr, 5fr, 6fr, auto), stroke: (x: none, top: none, bottom: hairline), inset: (x: 0.5em, y: 0.4em),
    align: (left, left, left, left, right),
    table.header(table.cell(colspan: 2, small(doc.columns.first())), ..doc.columns.slice(1).map(small), none),
    ..for part in problem.parts {
      let answer = part.answers.map(prose).join(linebreak())
      (
        mark(problem.continued) + part-label(part.label), prose(part.name),
        ..if part.written { (table.cell(colspan: 2, part.accepted.join(linebreak())),) } else if part.accepted.len() > 0 { (answer, part.accepted.join(linebreak())) } else { (table.cell(colspan: 2, answer),) },
        small(part.points),
      )
    }
  )
  for step in problem.steps { worked-step(step, problem.continued) }
}
