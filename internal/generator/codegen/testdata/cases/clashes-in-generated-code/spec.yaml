name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item: {family: stock, doc: a thing, fields: {name: string, state: {enum: [new, used]}}}
  client: {family: stock, doc: a thing, fields: {name: string}}
  error: {family: stock, doc: a thing, fields: {name: string}}
types:
  item_state: {name: string}
  item_update: {name: string}
  list_items_params: {name: string}
  convert: {name: string}
  surface: {name: string}
  new: {name: string}
  item_state_used: {name: string}
operations:
  all_items: {family: stock, handler: stock, doc: Count., http: GET /everything, output: item}
