name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item:
    family: stock
    doc: a thing
    fields:
      size: {type: int, max: 5, example: 6}
      sold_on: {type: date, default: soon}
operations:
  count: {family: stock, handler: stock, doc: Count., input: {size: int!}, output: item, example: {}}
