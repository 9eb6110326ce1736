name: shop
families:
  stock: Things on shelves.
profiles:
  all: {families: [stok]}
resources:
  shelf:
    family: stock
    doc: a place for items
    fields:
      name: string!
  item:
    family: stock
    doc: a thing for sale
    slug: true
    exactly_one: [shelf, box]
    fields:
      shelf: {ref: shelf}
      aisle: {ref: shelf, follows: [shelf]}
      maker: {ref: makers}
      shelves: {names: shelf}
      size: {type: dimensions}
operations:
  count:
    family: stock
    doc: Count the items.
    http: GET /items/{id}/count
    output: shelff
