name: shop
families: {stock: Stock.}
resources:
  item:
    fields:
      sizes: {type: string[], doc: In stock.}
