name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item: {family: stock, doc: a thing, fields: {name: string}}
types:
  get_item_request_object: {name: string}
  server_interface: {name: string}
