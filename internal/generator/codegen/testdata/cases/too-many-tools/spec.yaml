name: shop
families: {stock: Stock., sales: Sales.}
resources:
  item0: &item {family: stock, doc: a thing, fields: {name: string}}
  item1: *item
  item2: *item
  item3: *item
  item4: *item
  item5: *item
  item6: *item
  item7: *item
  item8: *item
  item9: *item
  item10: *item
  item11: *item
  item12: *item
  item13: *item
  item14: *item
  item15: *item
  item16: *item
  item17: *item
  item18: *item
  item19: *item
  item20: *item
  item21: *item
  item22: *item
  item23: *item
  item24: *item
  item25: *item
  item26: *item
