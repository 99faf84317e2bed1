package tiled

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nakama-plaza/plaza/internal/layout/tilemap"
)

// Tiled's XML and JSON have nearly one structure, so each type here holds both.

// classed is what has a class, which only Tiled 1.9 writes as such for objects and tiles.
type classed struct {
	Class      string     `xml:"class,attr"`
	Type       string     `xml:"type,attr"`
	Properties properties `xml:"properties>property"`
}

func (c classed) class() string { return cmp.Or(c.Class, c.Type) }

type mapFile struct {
	XMLName     xml.Name   `json:"-"`
	Type        string     `xml:"-"`
	Orientation string     `xml:"orientation,attr"`
	Width       float64    `xml:"width,attr"`
	Height      float64    `xml:"height,attr"`
	TileWidth   float64    `xml:"tilewidth,attr"`
	TileHeight  float64    `xml:"tileheight,attr"`
	Infinite    bool       `xml:"infinite,attr"`
	Properties  properties `xml:"properties>property"`
	Tilesets    []tileset  `xml:"tileset"`
	Layers      []layer    `xml:",any"`
}

type layer struct {
	XMLName    xml.Name   `json:"-"`
	Type       string     `xml:"-"`
	Name       string     `xml:"name,attr"`
	Class      string     `xml:"class,attr"`
	Width      float64    `xml:"width,attr"`
	Height     float64    `xml:"height,attr"`
	OffsetX    float64    `xml:"offsetx,attr"`
	OffsetY    float64    `xml:"offsety,attr"`
	Properties properties `xml:"properties>property"`
	Objects    []object   `xml:"object"`
	Layers     []layer    `xml:",any"`
	// XML has in an element what JSON has in the layer itself.
	XMLData *data `xml:"data" json:"-"`
	data    `xml:"-"`
}

type data struct {
	Encoding    string  `xml:"encoding,attr"`
	Compression string  `xml:"compression,attr"`
	Chunks      []chunk `xml:"chunk"`
	cells
}

type chunk struct {
	X      float64 `xml:"x,attr"`
	Y      float64 `xml:"y,attr"`
	Width  float64 `xml:"width,attr"`
	Height float64 `xml:"height,attr"`
	cells
}

type cells struct {
	JSON  json.RawMessage `xml:"-" json:"data"`
	Text  string          `xml:",chardata" json:"-"`
	Tiles []struct {
		GID uint32 `xml:"gid,attr"`
	} `xml:"tile" json:"-"`
}

type tileset struct {
	XMLName         xml.Name   `json:"-"`
	Type            string     `xml:"-"`
	FirstGID        float64    `xml:"firstgid,attr"`
	Source          string     `xml:"source,attr"`
	TileWidth       float64    `xml:"tilewidth,attr"`
	TileHeight      float64    `xml:"tileheight,attr"`
	ObjectAlignment string     `xml:"objectalignment,attr"`
	TileRenderSize  string     `xml:"tilerendersize,attr"`
	FillMode        string     `xml:"fillmode,attr"`
	TileOffset      point      `xml:"tileoffset"`
	Tiles           []tileInfo `xml:"tile"`
}

type point struct {
	X float64 `xml:"x,attr"`
	Y float64 `xml:"y,attr"`
}

type tileInfo struct {
	classed
	ID float64 `xml:"id,attr"`
	// A tile in a collection of images has a size of its own: that of its part of the image, or else of all of it.
	Width       float64 `xml:"width,attr"`
	Height      float64 `xml:"height,attr"`
	ImageWidth  float64 `xml:"-"`
	ImageHeight float64 `xml:"-"`
	XMLImage    struct {
		Width  float64 `xml:"width,attr"`
		Height float64 `xml:"height,attr"`
	} `xml:"image" json:"-"`
	ObjectGroup struct {
		Objects []object `xml:"object"`
	} `xml:"objectgroup"`
}

// object has pointers for what it takes from its template if it does not say.
type object struct {
	classed
	ID       float64  `xml:"id,attr"`
	Template string   `xml:"template,attr"`
	X        float64  `xml:"x,attr"`
	Y        float64  `xml:"y,attr"`
	Name     *string  `xml:"name,attr"`
	Width    *float64 `xml:"width,attr"`
	Height   *float64 `xml:"height,attr"`
	Rotation *float64 `xml:"rotation,attr"`
	GID      *float64 `xml:"gid,attr"`
	Text     *struct {
		Text string `xml:",chardata"`
	} `xml:"text"`
	form
}

// form is the kind of an object's shape. With none it is a rectangle.
type form struct {
	Ellipse  flag    `xml:"ellipse"`
	Capsule  flag    `xml:"capsule"`
	Point    flag    `xml:"point"`
	Polygon  *points `xml:"polygon"`
	Polyline *points `xml:"polyline"`
}

type template struct {
	Tileset *tileset `xml:"tileset"`
	Object  *object  `xml:"object"`
}

// flag is true in XML by being there.
type flag bool

func (f *flag) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return d.Skip()
}

type points []tilemap.Point

func (p *points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	var element struct {
		Points string `xml:"points,attr"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	for pair := range strings.FieldsSeq(element.Points) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(first, 64)
		y, errY := strconv.ParseFloat(second, 64)
		if errX != nil || errY != nil {
			return fmt.Errorf("%.40q is not a point, as in 16,32", pair)
		}
		*p = append(*p, tilemap.Point{X: x, Y: y})
	}
	return nil
}

type properties []property

type property struct {
	Name  string
	Type  string
	Value any
}

// UnmarshalXML gives the value the type that it has in JSON.
func (p *property) UnmarshalXML(d *xml.Decoder, start xml.StartElement) (err error) {
	var element struct {
		Name    string     `xml:"name,attr"`
		Type    string     `xml:"type,attr"`
		Value   *string    `xml:"value,attr"`
		Lines   string     `xml:",chardata"`
		Members properties `xml:"properties>property"`
		Items   properties `xml:"item"`
	}
	if err := d.DecodeElement(&element, &start); err != nil {
		return err
	}
	text := *cmp.Or(element.Value, &element.Lines)
	switch p.Name, p.Type, p.Value = element.Name, element.Type, text; p.Type {
	case "bool":
		p.Value, err = strconv.ParseBool(cmp.Or(strings.TrimSpace(text), "false"))
	case "int", "float", "object":
		var number float64
		if number, err = strconv.ParseFloat(cmp.Or(strings.TrimSpace(text), "0"), 64); math.IsNaN(number) || math.IsInf(number, 0) {
			err = strconv.ErrRange
		}
		p.Value = number
	case "class":
		p.Value = element.Members.over(nil)
	case "list":
		items := []any{}
		for _, item := range element.Items {
			items = append(items, map[string]any{"type": cmp.Or(item.Type, "string"), "value": item.Value})
		}
		p.Value = items
	}
	if err != nil {
		return fmt.Errorf("the property %q is %.40q, which is no %s", p.Name, text, p.Type)
	}
	return nil
}

// over returns the properties on top of those that they inherit. The members of a class are inherited one by one.
func (list properties) over(inherited map[string]any) map[string]any {
	own := make(map[string]any, len(list))
	for _, p := range list {
		own[p.Name] = p.Value
	}
	return merged(inherited, own)
}

func merged(inherited, own map[string]any) map[string]any {
	all := make(map[string]any, len(inherited)+len(own))
	for name, value := range inherited {
		all[name] = value
	}
	for name, value := range own {
		if members, ok := value.(map[string]any); ok {
			before, _ := all[name].(map[string]any)
			value = merged(before, members)
		}
		all[name] = value
	}
	return all
}
