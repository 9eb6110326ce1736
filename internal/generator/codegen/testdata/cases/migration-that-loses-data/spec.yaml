name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item:
    family: stock
    doc: a thing
    fields:
      title: string
      size: date
      note: string
      code: string!
      place: {ref: item}
