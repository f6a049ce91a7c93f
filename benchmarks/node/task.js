'use strict';
module.exports = (order) => ({ id: order.id, item: order.item, price: order.price * 2 });
