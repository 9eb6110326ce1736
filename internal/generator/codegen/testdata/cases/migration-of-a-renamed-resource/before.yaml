name: shop
families: {stock: Stock.}
comments: remark
resources:
  label: {family: stock, doc: a word, fields: {name: {type: string!, unique: true}}}
  remark: {family: stock, doc: a remark, fields: {body: text!}}
  part: {family: stock, doc: a part, fields: {name: string}}
  item:
    family: stock
    doc: a thing
    comments: true
    fields: {state: {enum: [new, used]}, labels: {names: label}, parts: {children: part}, parent: {ref: item}}
