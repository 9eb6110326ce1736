package portfolio

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"

	"github.com/project-apps/project-apps/gen/model"
	"github.com/project-apps/project-apps/gen/ops"
	"github.com/project-apps/project-apps/internal/engine/operation"
	"github.com/project-apps/project-apps/internal/engine/search"
)

// The most nodes in an answer.
const (
	treeSize      = 200
	portfolioSize = 500
)

// branch says which columns place a kind of record in the tree. An empty one is a link that it lacks.
type branch struct{ kind, status, folder, product, direction string }

var (
	portfolioBranches = []branch{
		{kind: "direction", status: "status"},
		{kind: "product", status: "portfolio_status", direction: "direction_id"},
		{kind: "app", status: "implementation_status", product: "product_id", direction: "direction_id"},
	}
	allBranches = append(slices.Clip(portfolioBranches),
		branch{kind: "sprint", status: "status", folder: "folder_id", product: "product_id"},
		branch{kind: "folder", folder: "parent_id", product: "product_id"},
		branch{kind: "page", folder: "folder_id", product: "product_id"},
	)
)

type nodeKey struct {
	kind string
	id   int64
}

type node struct {
	*model.TreeNode
	folderID, productID, directionID int64
	children                         []*node
}

// forest is every record that the caller may see in a tree.
type forest struct {
	*selection
	nodes []*node
	byKey map[nodeKey]*node
}

// Tree maps the selected part of the workspace.
func (handlers) Tree(tx *operation.Tx, in ops.TreeInput) (*model.Tree, error) {
	return growTree(tx, ops.OverviewInput{DirectionSlug: in.DirectionSlug, ProductSlug: in.ProductSlug}, allBranches, treeSize)
}

// GetPortfolio maps directions, products and apps.
func (handlers) GetPortfolio(tx *operation.Tx) (*model.Tree, error) {
	return growTree(tx, ops.OverviewInput{}, portfolioBranches, portfolioSize)
}

func growTree(tx *operation.Tx, filter ops.OverviewInput, branches []branch, size int) (*model.Tree, error) {
	s, err := selectProducts(tx, filter)
	if err != nil {
		return nil, err
	}
	f, tree := &forest{selection: s, byKey: map[nodeKey]*node{}}, &model.Tree{}
	for _, b := range branches {
		if !visible(tx, b.kind) {
			tree.Omitted = append(tree.Omitted, b.kind)
		} else if err := f.load(b); err != nil {
			return nil, err
		}
	}
	root := &node{TreeNode: &model.TreeNode{Children: []*model.TreeNode{}}}
	for _, n := range f.nodes {
		if f.holds(n) {
			parent := cmp.Or(f.held("folder", n.folderID), f.held("product", n.productID), f.held("direction", n.directionID), root)
			parent.children = append(parent.children, n)
			tree.LeftOut++
		}
	}
	tree.LeftOut -= int64(show(root, size))
	tree.Items = root.Children
	return tree, nil
}

func (f *forest) load(b branch) error {
	link := func(column string) string { return "coalesce(" + cmp.Or(column, "NULL") + ", 0)" }
	clauses, args := from(f.tx, b.kind, where("TRUE"))
	// What is over comes last, so that it is the first to be left out.
	query := fmt.Sprintf("SELECT id, slug, %q, %[2]s, %s, %s, %s%s ORDER BY %[2]s IN ('archived', 'retired', 'closed'), id",
		f.tx.Engine.Schema.Resource(b.kind).TitleField, cmp.Or(b.status, "''"), link(b.folder), link(b.product), link(b.direction), clauses)
	return f.tx.SQL().Each(query, args, func(rows *sql.Rows) error {
		n := &node{TreeNode: &model.TreeNode{Kind: b.kind}}
		err := rows.Scan(&n.ID, &n.Slug, &n.Title, &n.Status, &n.folderID, &n.productID, &n.directionID)
		n.Title = search.Shorten(n.Title)
		f.nodes, f.byKey[nodeKey{b.kind, n.ID}] = append(f.nodes, n), n
		return err
	})
}

// holds reports whether a node lies within the selection. One with no product goes by its folder or direction.
func (f *forest) holds(n *node) bool {
	switch {
	case f.whole():
		return true
	case n.Kind == "direction" && f.productID != 0:
		return len(f.products) > 0 && f.products[0].directionID == n.ID
	case n.Kind == "direction":
		return n.ID == f.directionID
	case n.Kind == "product":
		return f.byID[n.ID] != nil
	case n.productID != 0:
		return f.byID[n.productID] != nil
	case n.folderID != 0:
		return f.held("folder", n.folderID) != nil
	}
	return f.productID == 0 && n.directionID == f.directionID
}

func (f *forest) held(kind string, id int64) *node {
	if n := f.byKey[nodeKey{kind, id}]; n != nil && f.holds(n) {
		return n
	}
	return nil
}

// show puts up to size nodes into the answer, a level at a time, and returns how many. Within a level
// the parents take turns, so that a large one does not crowd out the others.
func show(root *node, size int) (shown int) {
	for parents := []*node{root}; len(parents) > 0; {
		var level []*node
		for turn := 0; len(parents) > 0; turn++ {
			parents = slices.DeleteFunc(parents, func(p *node) bool { return len(p.children) <= turn })
			for _, parent := range parents {
				if shown == size {
					return shown
				}
				child := parent.children[turn]
				parent.Children, level, shown = append(parent.Children, child.TreeNode), append(level, child), shown+1
			}
		}
		parents = level
	}
	return shown
}
