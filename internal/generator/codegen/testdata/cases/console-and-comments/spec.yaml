name: shop
families: {stock: Stock., sales: Sales.}
example_refs: ["iten:7"]
console:
  menu: {Stock: [iten]}
  labels: {nane: Title}
  tones: {great: [new]}
resources:
  item:
    family: stock
    doc: a thing
    comments: true
    csv: true
    created_by: make_item
    verbs: [list]
    fields: {name: string}
