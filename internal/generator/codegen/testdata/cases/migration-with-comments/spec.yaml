name: shop
families: {stock: Stock., sales: Sales.}
comments: remark
resources:
  item: {family: stock, doc: a thing, comments: true, fields: {name: string!, size: int, note: string, sold: bool}}
  shelf: {family: stock, doc: a thing, comments: true, fields: {name: string}}
  remark: {family: stock, doc: "a word on one {kinds}", title: body, fields: {body: text!}}
