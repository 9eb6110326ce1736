name: shop
tool_prefix: the_very_long_name_of_the_shop_
families:
  stock: Things on shelves.
resources:
  item:
    family: stock
    doc: a thing for sale
    verbs: [get, create]
    fields:
      kind: {enum: []}
      state: {enum: ["", ok]}
