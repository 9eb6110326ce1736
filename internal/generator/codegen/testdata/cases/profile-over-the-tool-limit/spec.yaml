name: shop
families: {stock: Stock., sales: Sales.}
profiles:
  both: {doc: Both., families: [stock, sales], ceiling: 100}
resources:
  item0: &item {family: stock, doc: a thing, fields: {name: string}}
  item1: *item
  item2: *item
  item3: *item
  item4: *item
  item5: *item
  item6: *item
  item7: *item
  item8: *item
