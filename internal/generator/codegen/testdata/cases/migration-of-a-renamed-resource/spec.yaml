name: shop
families: {stock: Stock.}
comments: remark
resources:
  label: {family: stock, doc: a word, fields: {name: {type: string!, unique: true}}}
  remark: {family: stock, doc: a remark, fields: {body: text!}}
  part: {family: stock, doc: a part, fields: {name: string}}
  ware:
    family: stock
    doc: a thing
    comments: true
    renamed_from: items
    fields: {condition: {enum: [new, worn], renamed_from: state}, labels: {names: label}, parts: {children: part}, parent: {ref: ware}}
