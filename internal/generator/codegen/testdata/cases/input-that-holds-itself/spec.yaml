name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item0: &item {family: stock, doc: a thing, fields: {name: string}}
types:
  part: {parts: 'part[]'}
operations:
  count: {family: stock, handler: stock, doc: Count., input: {part: part}, output: part}
