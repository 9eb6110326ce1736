name: shop
families:
  stock: Things on shelves.
resources:
  item:
    family: stock
    doc: a thing for sale
    verbs: [list, destroy]
    fields:
      name: {type: string!, requird: true}
      name: text
      price: {type: decimal, min: low}
      size: {enum: [S, s], default: M}
      Colour: string
      weight: {doc: No type.}
