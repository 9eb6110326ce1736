name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item:
    doc: a: thing
