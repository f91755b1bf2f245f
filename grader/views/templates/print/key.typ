#import "shared.typ": *
#show: paper

#let equation(sides) = sides.map(formula.with(size: math.display)).join(h(0.33em))

#let worked-table(shown) = block(breakable: false, {
  set text(size: 8.5pt)
  number-columns(shown.headers.map(prose), shown.columns, totals: shown.totals)
  if shown.more != "" { small(shown.more) }
})

#let worked-step(step) = block(breakable: step.tables.len() > 1, above: 1.2em, {
  if step.id != "" { part-id(step.id); h(0.5em) }
  [#strong(prose(step.title)) #prose(step.explanation)]
  step.tables.map(worked-table).join()
  if step.sides.len() > 0 { pad(left: 1.5em, y: 0.2em, par(leading: 1em, equation(step.sides))) }
  if step.conclusion != "" { par(step.conclusion) }
})

#for problem in doc.problems {
  problem-heading(problem)
  table(
    columns: (auto, 1fr, auto), stroke: (x: none, top: none, bottom: hairline), inset: (x: 0.5em, y: 0.4em), align: (left, left, right),
    ..for part in problem.parts { (part-id(part.id), part.answers.map(prose).join(linebreak()), small(part.points)) }
  )
  for step in problem.steps { worked-step(step) }
}
