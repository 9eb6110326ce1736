name: shop
families: {stock: Stock.}
resources:
  item: {family: stock, doc: a thing, fields: {edition: {enum: [v1.0, новое, édition limitée]}}}
