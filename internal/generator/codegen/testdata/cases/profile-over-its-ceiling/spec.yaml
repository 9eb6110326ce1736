name: shop
families: {stock: Stock., sales: Sales.}
profiles:
  both: {doc: Both., families: [stock, sales], ceiling: 100}
resources:
  item0: &item {family: stock, doc: a thing, fields: {name: string}}
