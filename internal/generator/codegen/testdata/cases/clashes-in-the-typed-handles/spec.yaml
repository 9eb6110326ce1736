name: shop
families: {stock: Stock.}
resources:
  item:
    family: stock
    doc: a thing
    fields:
      name: {type: string, sort: true}
      name_folded: string
      size: {enum: [extra-large]}
      size_extra: {enum: [large]}
      resource_id: int
      delete: bool
types:
  write_effect: {name: string}
operations:
  schema: {family: stock, handler: stock, doc: Count., output: item}
