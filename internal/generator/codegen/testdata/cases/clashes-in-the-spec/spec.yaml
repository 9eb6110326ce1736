name: shop
families: {stock: Stock., sales: Sales.}
profiles:
  all: {doc: All., all: true}
  every: {doc: All., all: true, aliases: [all]}
resources:
  risk: {family: stock, doc: a thing, fields: {name: string}}
  item:
    family: stock
    doc: a thing
    fields:
      version: string
      message: string
      labels: {names: label}
  label: {family: stock, doc: a thing, fields: {name: {type: string!, unique: true}}}
  item_label: {family: stock, doc: a thing, fields: {name: string}}
types:
  risk: {name: string}
operations:
  list_items: {family: stock, handler: stock, doc: Count., output: item}
  count: {family: stock, handler: stock, doc: Count., http: GET /risks, output: item}
