name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item: {family: stock, doc: a thing, fields: {name: string!, size: int, note: string, place: {ref: shelf}}}
  shelf: {family: stock, doc: a thing, fields: {name: string}}
