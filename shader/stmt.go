package shader

// Stmt is a *Decl, *If, *Loop, *Switch or *Jump, or an *Expr that is evaluated
// for its effects.
type Stmt interface {
	Position() Pos
}

// Block is a list of statements and the scope of the variables they declare.
type Block []Stmt

// Decl declares a variable. Init may be nil.
type Decl struct {
	Pos  Pos
	Var  *Var
	Init *Expr
}

// If is an if statement. Either arm may be empty.
type If struct {
	Pos        Pos
	Cond       *Expr
	Then, Else Block
}

// LoopForm is the keyword that a loop is written with.
type LoopForm uint8

// The loop forms.
const (
	For LoopForm = iota
	While
	DoWhile
)

// Loop is a loop of any form. Only a For has Init and Step, or may lack Cond.
type Loop struct {
	Pos    Pos
	Number int // identifies a source loop; its copies keep the number
	Form   LoopForm
	Init   Stmt // a *Decl, an *Expr or nil
	Cond   *Expr
	Step   *Expr
	Body   Block
}

// Switch is a switch statement. Control falls from each case into the next.
type Switch struct {
	Pos   Pos
	Value *Expr
	Cases []Case
}

// Case is one label of a switch and the statements up to the next label.
type Case struct {
	Label *Expr // a literal, or nil for default
	Body  Block
}

// JumpKind is the keyword of a jump.
type JumpKind uint8

// The jumps.
const (
	Break JumpKind = iota
	Continue
	Return
	Discard
)

func (k JumpKind) String() string { return [...]string{"break", "continue", "return", "discard"}[k] }

// Jump is a break, continue, return or discard. Only a return has a Value.
type Jump struct {
	Pos   Pos
	Kind  JumpKind
	Value *Expr
}

// Position implements Stmt.
func (s *Decl) Position() Pos { return s.Pos }

// Position implements Stmt.
func (s *If) Position() Pos { return s.Pos }

// Position implements Stmt.
func (s *Loop) Position() Pos { return s.Pos }

// Position implements Stmt.
func (s *Switch) Position() Pos { return s.Pos }

// Position implements Stmt.
func (s *Jump) Position() Pos { return s.Pos }

// Position implements Stmt.
func (e *Expr) Position() Pos { return e.Pos }

// LastJump returns the last statement of b if it is a jump, or nil.
func (b Block) LastJump() *Jump {
	if len(b) == 0 {
		return nil
	}
	jump, _ := b[len(b)-1].(*Jump)
	return jump
}

// EndsWith reports whether the last statement of b is a jump of that kind.
func (b Block) EndsWith(kind JumpKind) bool {
	jump := b.LastJump()
	return jump != nil && jump.Kind == kind
}

// AlwaysJumps reports whether b ends in a jump, or in an if whose arms both do.
func (b Block) AlwaysJumps() bool {
	if len(b) == 0 {
		return false
	}
	switch last := b[len(b)-1].(type) {
	case *Jump:
		return true
	case *If:
		return last.Then.AlwaysJumps() && last.Else.AlwaysJumps()
	}
	return false
}
