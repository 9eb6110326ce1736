name: shop
families: {stock: Stock., sales: Sales.}
resources:
  workspace: {family: stock, doc: a thing, fields: {name: string}}
